simgraph_add_tests()
target_link_options(faults_support PUBLIC
  LINKER:--wrap=sg_machine_cores,--wrap=sg_machine_memory,--wrap=sg_workers,--undefined=__wrap_sg_workers)
target_link_options(faults_sweep PRIVATE LINKER:--wrap=pthread_create,--wrap=read)
target_link_options(faults_saves PRIVATE LINKER:--wrap=write,--wrap=fsync,--wrap=rename)

# The longest test starts first, so that the others run beside it.
set_tests_properties(faults_sweep PROPERTIES COST 1000)
