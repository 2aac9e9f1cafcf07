usage:
  mandatory-flags:
    desc: Clone the repository or install the package. The rules need the library that lies beside them.
  software-stack-deployment:
    conda: true
  report: true
