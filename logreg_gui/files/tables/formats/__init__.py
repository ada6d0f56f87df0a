"""Reads each kind of file that is not plain separated text, into a `RawTable`."""
