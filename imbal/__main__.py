"""The program's entry."""

import atexit
import gc
import signal


def main() -> None:
    """Run the command line."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # until a command takes it over: no traceback from an import
    atexit.register(gc.freeze)  # or Python spends a third of a second on collecting the libraries' objects
    from imbal.system.processes import ALLOCATIONS_PER_COLLECTION

    gc.set_threshold(ALLOCATIONS_PER_COLLECTION)
    from imbal.cli import main as commands

    commands(prog_name="imbal")


if __name__ == "__main__":
    main()
