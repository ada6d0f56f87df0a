from logreg_gui.text.diagnoses.wording import class_list


def test_class_names_stay_short():
    assert class_list(["a\nb", "c"], [0, 1]) == "“a b” and “c”"
    assert class_list(["x" * 99, "b", "c"], [0, 1, 2]) == f"“{'x' * 15}…” and 2 others"
