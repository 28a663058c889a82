simgraph_add_tests()
