"""The process that the add-in starts: xlwings' COM server, under the class id that it is given."""

import sys

import xlwings

if __name__ == "__main__":
    xlwings.serve(sys.argv[1])  # type: ignore[call-arg, unused-ignore]  # typed for Windows only
