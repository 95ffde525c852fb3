"""The chance of a win under best play.

`counting` lists a chart's states, `bounding` closes in on their chances with floats, and `solving` works out
the fractions: for only the states that best play may come to, after `lumping` those that are alike.

Where states are too many to list, `factoring` or `tabling` finds all their chances first, so that only those
of best play need listing. `tabling` can also leave cells aside, and then gives bounds. `chance` says which is
tried when.
"""
