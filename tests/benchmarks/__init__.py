"""Speed and memory, as ratios to a floor that is measured in the same run. See run.py."""
