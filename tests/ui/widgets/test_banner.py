import time

from logreg_gui.core.interrupt import checkpoint
from logreg_gui.errors import InputError
from logreg_gui.ui.runtime.notice import Notice


def test_a_banner_covers_no_point_and_moves_nothing(show):
    ui = show()
    ui.settle()
    before = ui.window.page.plane.geometry()
    ui.type("lr", "fast")
    ui.settle()
    [banner] = ui.window.page.banners.shown
    assert banner.isVisible() and ui.window.page.plane.geometry() == before
    assert banner.mapToGlobal(banner.rect().topLeft()).y() > ui.plane.mapToGlobal(ui.plane.rect().bottomLeft()).y()


def test_a_refusal_goes_with_its_cause_and_a_lasting_notice_stays(show):
    ui = show()
    ui.store.notify(Notice("Not saved.", "problem", lasting=True))
    ui.type("lr", "-1")
    assert len(ui.messages) == 2
    ui.step()
    assert len(ui.messages) == 2
    ui.type("lr", "0.1")
    assert ui.messages == ["Not saved."]
    ui.press("Close this message")
    assert ui.messages == []


def test_only_bad_input_and_the_disk_speak_for_themselves():
    assert Notice.of_error(InputError("No such column.")).text == "No such column."
    assert Notice.of_error(OSError(28, "No space", "a.csv")).text == "No space: a.csv"
    assert "ValueError: shapes" in Notice.of_error(ValueError("shapes")).details


def slowly(result):
    def work(progress):
        for _ in range(20):
            time.sleep(0.005)
            checkpoint()
        return result()

    return work


def test_closing_waits_for_a_file_that_is_being_written(show):
    ui, done = show(), []
    ui.store.run_task("export", "Saving…", slowly(lambda: "written"), done.append, must_finish=True)
    ui.store.run_task("race", "Racing…", lambda progress: [slowly(int)(progress) for _ in range(999)], done.append)
    assert ui.window.close() and done == ["written"]


def test_a_failure_during_a_close_keeps_the_window_open_once(show, tmp_path):
    ui = show()
    ui.store.run_task("export", "Saving…", slowly((tmp_path / "no" / "a.csv").touch), print, must_finish=True)
    assert not ui.window.close()
    ui.store.notify("Something else.")
    assert "a.csv" in ui.messages[0] and not ui.window.is_closed
    assert ui.window.close()
