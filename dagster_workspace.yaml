load_from:
  - python_module:
      module_name: periop.pipelines.definitions
      location_name: periop
