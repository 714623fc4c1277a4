# The paper's claims on real hardware counters: SPEC CPU 2017 and PARSEC 3 programs, recorded by Alcorta and Gerstlauer
# (2023, doi 10.1145/3564929). Their licence is GPL-3, so they do not come with this package.
# Copy the folder `Data` of github.com/esalcort/phase-aware_pmu_forecasting beside this file, and run
#   predictability run --config examples/hardware.yaml
models: [random_walk, naive, arima, lma]

processor_traces:
  path: Data
  # The two counters, under each name that the files give them. Each is summed over the cores.
  instructions: [INST_RETIRED.ANY, "instructions:u"]
  cycles: [CPU_CLK_UNHALTED.THREAD, "cpu-cycles:u"]
