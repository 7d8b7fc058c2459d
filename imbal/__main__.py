"""The program's entry."""

import signal


def main() -> None:
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # until a command takes it over: no traceback from an import
    from imbal.cli import main as commands

    commands(prog_name="imbal")


if __name__ == "__main__":
    main()
