"""Where formulas run. A host holds no rule and no list of functions."""
