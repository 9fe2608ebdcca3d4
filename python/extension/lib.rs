rulemint::python_module!(rulemint::tools::ALL);
