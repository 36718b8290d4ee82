turnbuckle_module(c readings.cpp simulation.cpp snapshot.cpp)
