#!/bin/sh
# Prints the snapshots to remove, one on each line.
# TODO: sort `vault mtimes` and skip the newest.
exit 1
