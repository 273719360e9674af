"""What has changed, or drifted, since the baseline?"""
