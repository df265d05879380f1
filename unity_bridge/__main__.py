"""The entry point of `unity-bridge` and of `python -m unity_bridge`."""

import atexit
import gc


def main() -> None:
    # A command is short-lived. Collecting garbage while it imports, and again as it exits, only makes it slower.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    from unity_bridge.cli import main as command_line

    command_line()


if __name__ == "__main__":  # Worker processes import this module too.
    main()
