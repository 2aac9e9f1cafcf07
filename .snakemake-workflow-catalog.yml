usage:
  mandatory-flags:
    desc: >-
      The rules need the package taskgeom beside Snakemake, so first pip install this repository, at
      the version that you deploy. The flags keep an update of the scripts from training the
      networks again, and let a run go on after a kill.
    flags: --rerun-triggers mtime params input software-env --rerun-incomplete --scheduler greedy
  software-stack-deployment:
    conda: true
  report: true
