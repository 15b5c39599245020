"""The lab report: `export` runs the notebook, `render` makes the files, `store` saves them."""
