"""What noxfile.py and the build of twincast itself need. None of it is installed."""
