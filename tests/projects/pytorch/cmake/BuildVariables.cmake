# A marker file for project detection.
