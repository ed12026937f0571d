"""The command line. Its modules import only click until a command runs, so `--help` is quick."""

try:
    from rparity.cli.group import main as main
except KeyboardInterrupt:  # From here on, `main` sees to it.
    raise SystemExit(130) from None
