# 100,000 series: snakemake --profile profiles/slurm --configfile examples/cluster.yaml
length: 12000
word_length: 5
models: [random_walk, naive, arima, lma, ar, local_linear]

experiments:
  logistic:
    parameters: {r: {from: 3.5, to: 4, steps: 500}}
    noise: [0, 0.01, 0.1, 0.5]
    realisations: 15
  henon:
    parameters: {a: {from: 1, to: 1.4, steps: 400}}
    noise: [0, 0.01, 0.1, 0.5]
    realisations: 15
  lorenz:
    parameters:
      rho: {from: 25, to: 175, steps: 300}
      sampling_step: [0.01, 0.03, 0.1, 0.3]
    realisations: 15
  rossler:
    parameters: {c: {from: 2.5, to: 10, steps: 300}}
    noise: [0, 0.01, 0.1, 0.5]
    realisations: 15
  ar:
    parameters: {phi: {from: -0.95, to: 0.95, steps: 100}}
    realisations: 100
