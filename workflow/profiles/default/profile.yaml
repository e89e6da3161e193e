cores: all
scheduler: greedy  # the default starts a solver at every step
rerun-incomplete: true
# Without `code`: each rule has a digest of its code among its parameters, which a reworded message leaves alone.
rerun-triggers: [mtime, params, input, software-env]
# Snakemake's lock outlives a killed run. The workflow holds one of its own that does not.
nolock: true
# An input that was written anew with the same content reruns nothing.
max-checksum-file-size: 200MB
