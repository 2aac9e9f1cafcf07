# Study 2 on the authors' own data. The first run downloads it: up to 43 GB.

results: results/published
behaviour: published
bold: published
