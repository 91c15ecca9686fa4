<abi-corpus version='2.1'>
  <elf-variable-symbols>
    <elf-symbol name='to_foldwise_plugin' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_abi_version' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_arrow_predictor_create' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_arrow_predictor_next' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_arrow_predictor_release' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_attributes' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_batch' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_binding_create' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_binding_predict' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_binding_release' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_buffer_data' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_buffer_length' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_buffer_release' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_builder_add_arrow' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_builder_add_codes' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_builder_add_csr' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_builder_add_dates' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_builder_add_matrix' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_builder_add_numbers' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_builder_add_strings' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_builder_add_unreadable' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_builder_create' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_builder_finish' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_builder_from_arrow_stream' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_builder_keep_spelling' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_builder_lend_csr' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_builder_release' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_builder_row_count' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_callbacks' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_cell' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_chain' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_column' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_component' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_context' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_dataset' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_dimension' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_engine_check' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_engine_create' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_engine_describe' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_engine_register' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_engine_release' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_error_message' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_error_release' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_estimator' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_fold' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_json_check' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_matrix' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_members' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_model_class_count' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_model_class_label' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_model_describe' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_model_explain' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_model_fit' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_model_from_bytes' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_model_load' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_model_predict' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_model_predict_csv' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_model_predict_file' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_model_predict_stream' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_model_release' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_model_save' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_model_score' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_model_to_bytes' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_observation' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_output' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_plugin' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_predictions' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_preparer' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_proposal' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_recipe' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_scorer' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_search_cancel' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_search_compute_units' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_search_create' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_search_info' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_search_model' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_search_progress' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_search_release' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_search_result' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_search_run' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_search_submit_unit' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_search_summary' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_search_take_units' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_shape' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_space' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_split' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_split_request' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_state' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_strategy' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_string' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_study_ask' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_study_create' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_study_release' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_study_result' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_study_tell' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_table_inspect' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_table_parse_csv' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_table_read_csv' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_table_release' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_table_rows' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_table_warnings' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_transformer' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_units_affinity' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_units_bytes' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_units_count' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_units_release' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_value' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_fw_version' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-variable-symbols>
  <abi-instr address-size='64' path='&lt;stdin&gt;' language='LANG_C11'>
    <type-decl name='char' size-in-bits='8' id='a84c031d'/>
    <type-decl name='double' size-in-bits='64' id='a0eb0f08'/>
    <type-decl name='int' size-in-bits='32' id='95e97e5e'/>
    <type-decl name='long int' size-in-bits='64' id='95e97e5f'/>
    <class-decl name='fw_attributes' size-in-bits='128' is-struct='yes' visibility='default' id='358f771a'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='list' type-id='291db23d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='fw_batch' size-in-bits='448' is-struct='yes' visibility='default' id='80a7eea9'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='host' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='room' type-id='19a71627' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='is_new' type-id='a1540308' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='propose' type-id='360c59bd' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='one_at_a_time' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='seconds_left' type-id='a0eb0f08' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='fw_callbacks' size-in-bits='256' is-struct='yes' visibility='default' id='191757b9'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='progress' type-id='b98b07cc' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='log' type-id='e60a2cfc' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='fw_cell' size-in-bits='192' is-struct='yes' visibility='default' id='8ce7205b'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='number' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='text' type-id='118cc21d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='fw_chain' size-in-bits='320' is-struct='yes' visibility='default' id='28b2c88c'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='prepare' type-id='8c895993' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='release' type-id='b7f9d8e6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='fit' type-id='01084dff' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='footprint' type-id='086491d8' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='fw_column' size-in-bits='320' is-struct='yes' visibility='default' id='09ba8f85'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='118cc21d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='kind' type-id='2d3ac39e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='cardinality' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='levels' type-id='65ec4145' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='fw_component' size-in-bits='256' is-struct='yes' visibility='default' id='befea7f2'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='manifest' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='extension' type-id='4b0230d9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='fw_context' size-in-bits='640' is-struct='yes' visibility='default' id='b56deade'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='host' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='seed' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='memory_allowance' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='should_stop' type-id='f44a1fbd' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='parallel_for' type-id='73d62491' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='split' type-id='63dad3f7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='add_work' type-id='d8b6b02b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='warn' type-id='79d1378c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='fail' type-id='d9438ab5' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='fw_dataset' size-in-bits='384' is-struct='yes' visibility='default' id='23beb385'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='x' type-id='6ca7e66d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='y' type-id='a6370261' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='weights' type-id='a6370261' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='class_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='classes' type-id='65ec4145' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='fw_dimension' size-in-bits='448' is-struct='yes' visibility='default' id='d5885d41'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='118cc21d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='levels' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='ordered' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='shared' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='parent' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='enabled_by' type-id='9f7200cf' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='fw_estimator' size-in-bits='192' is-struct='yes' visibility='default' id='bee44b77'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='fit' type-id='3d31362c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='predict' type-id='33f00292' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='fw_fold' size-in-bits='256' is-struct='yes' visibility='default' id='b8f3d574'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='train' type-id='1bb084a2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='scored_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='scored' type-id='fe829938' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='fw_matrix' size-in-bits='448' is-struct='yes' visibility='default' id='09deb50a'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='rows' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='cols' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='columns' type-id='983c755c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='values' type-id='a6370261' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='row_starts' type-id='505bed1a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='indices' type-id='1f526493' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='fw_members' size-in-bits='448' is-struct='yes' visibility='default' id='961cba72'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='host' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='params' type-id='5c71dc68' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='predictions' type-id='85e377fb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='warn' type-id='5ed7c072' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='finish' type-id='9bfead23' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='fw_observation' size-in-bits='576' is-struct='yes' visibility='default' id='a7c9657f'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='candidate' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='point' type-id='a6370261' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='state' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='origin' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='fraction' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='score' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='fold_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='fold_scores' type-id='a6370261' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='work' type-id='a0eb0f08' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='fw_output' size-in-bits='320' is-struct='yes' visibility='default' id='d2cb023a'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='host' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='dense' type-id='d20b6162' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='sparse' type-id='e4755cbf' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='levels' type-id='a6548c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='fw_plugin' size-in-bits='384' is-struct='yes' visibility='default' id='c0c472ac'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='abi_version' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='version' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='component_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='components' type-id='8e2fcee6' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='fw_predictions' size-in-bits='384' is-struct='yes' visibility='default' id='a89c317f'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='rows' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='class_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='values' type-id='7408d286' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='proba' type-id='7408d286' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='decision' type-id='7408d286' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='fw_preparer' size-in-bits='256' is-struct='yes' visibility='default' id='235e07d0'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='prepare' type-id='377f9592' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='release' type-id='b7f9d8e6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='fit_transform' type-id='3a0805ba' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='fw_proposal' size-in-bits='256' is-struct='yes' visibility='default' id='17430619'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='point' type-id='a6370261' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='fraction' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='folds' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='fw_recipe' size-in-bits='128' is-struct='yes' visibility='default' id='a2e49941'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='plan' type-id='f81d78ca' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='fw_scorer' size-in-bits='128' is-struct='yes' visibility='default' id='cb72de3b'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='score' type-id='6a43496d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='fw_search_info' size-in-bits='320' is-struct='yes' visibility='default' id='c5023b44'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='space' type-id='e2d297c8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='trials' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='folds' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='min_fraction' type-id='a0eb0f08' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='fw_shape' size-in-bits='256' is-struct='yes' visibility='default' id='d36eb840'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='cols' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='columns' type-id='983c755c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='class_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='fw_space' size-in-bits='384' is-struct='yes' visibility='default' id='d27e9e93'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='host' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='dimensions' type-id='f5fb67f1' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='level_at' type-id='ab92adb6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='cell' type-id='491c624f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='fw_split' size-in-bits='256' is-struct='yes' visibility='default' id='2f6659e5'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='train' type-id='1f526493' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='train_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='test' type-id='1f526493' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='test_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='fw_split_request' size-in-bits='256' is-struct='yes' visibility='default' id='6bda6b03'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='folds' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='test_fraction' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='stratify' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='shuffle' type-id='3ff5601b' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='fw_state' size-in-bits='320' is-struct='yes' visibility='default' id='6dffa7d8'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='version' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='save' type-id='d3515cac' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='load' type-id='95e1e7d1' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='release' type-id='b7f9d8e6' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='fw_strategy' size-in-bits='320' is-struct='yes' visibility='default' id='6cd0452a'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='create' type-id='23f20cef' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='ask' type-id='2c22b360' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='tell' type-id='baf91dd6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='release' type-id='b7f9d8e6' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='fw_string' size-in-bits='128' is-struct='yes' visibility='default' id='2c860742'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='data' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='length' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='fw_transformer' size-in-bits='256' is-struct='yes' visibility='default' id='0a07bd72'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='fit_transform' type-id='ac9f032c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='transform' type-id='d60403c9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='columns' type-id='d84dc67a' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='fw_value' size-in-bits='448' is-struct='yes' visibility='default' id='38f372cc'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='type' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='number' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='text' type-id='118cc21d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='items' type-id='e819e4fd' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='keys' type-id='65ec4145' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__int32_t' type-id='95e97e5e' id='33f57a65'/>
    <typedef-decl name='__int64_t' type-id='95e97e5f' id='0c9942d2'/>
    <typedef-decl name='__uint32_t' type-id='f0981eeb' id='62f1140c'/>
    <typedef-decl name='__uint64_t' type-id='f0981eec' id='8910171f'/>
    <typedef-decl name='__uint8_t' type-id='002ac4a6' id='c51d6389'/>
    <typedef-decl name='fw_arrow_predictor' type-id='9630eb8b' id='c9a2ee46'/>
    <typedef-decl name='fw_batch' type-id='80a7eea9' id='9d0c9164'/>
    <typedef-decl name='fw_binding' type-id='6bc11f78' id='a4e82b25'/>
    <typedef-decl name='fw_buffer' type-id='06b0d50d' id='66fc4b96'/>
    <typedef-decl name='fw_builder' type-id='f602a04e' id='551185ab'/>
    <typedef-decl name='fw_callbacks' type-id='191757b9' id='37282c6c'/>
    <typedef-decl name='fw_cell' type-id='8ce7205b' id='bd67ae30'/>
    <typedef-decl name='fw_column' type-id='09ba8f85' id='d9573ace'/>
    <typedef-decl name='fw_component' type-id='befea7f2' id='c05f14db'/>
    <typedef-decl name='fw_context' type-id='b56deade' id='3088201f'/>
    <typedef-decl name='fw_dataset' type-id='23beb385' id='50e370cc'/>
    <typedef-decl name='fw_dimension' type-id='d5885d41' id='d48e8b60'/>
    <typedef-decl name='fw_element' type-id='3ff5601b' id='ef8892e4'/>
    <typedef-decl name='fw_engine' type-id='25282709' id='b16bb756'/>
    <typedef-decl name='fw_error' type-id='f00978a7' id='89571d8a'/>
    <typedef-decl name='fw_fold' type-id='b8f3d574' id='65ab87ab'/>
    <typedef-decl name='fw_kind' type-id='3ff5601b' id='2d3ac39e'/>
    <typedef-decl name='fw_matrix' type-id='09deb50a' id='cafd51c5'/>
    <typedef-decl name='fw_members' type-id='961cba72' id='78ed3ae7'/>
    <typedef-decl name='fw_model' type-id='8c0b7e94' id='f3536a49'/>
    <typedef-decl name='fw_observation' type-id='a7c9657f' id='0ae0e3ce'/>
    <typedef-decl name='fw_output' type-id='d2cb023a' id='12b59d31'/>
    <typedef-decl name='fw_plugin' type-id='c0c472ac' id='b3e034cf'/>
    <typedef-decl name='fw_predictions' type-id='a89c317f' id='e32a25de'/>
    <typedef-decl name='fw_proposal' type-id='17430619' id='e098aeea'/>
    <typedef-decl name='fw_response' type-id='3ff5601b' id='541daf1b'/>
    <typedef-decl name='fw_search' type-id='97a21cd7' id='f1b89e80'/>
    <typedef-decl name='fw_search_info' type-id='c5023b44' id='efed627d'/>
    <typedef-decl name='fw_shape' type-id='d36eb840' id='cb4f0ab1'/>
    <typedef-decl name='fw_space' type-id='d27e9e93' id='436f68a2'/>
    <typedef-decl name='fw_split' type-id='2f6659e5' id='5fa3a3c4'/>
    <typedef-decl name='fw_split_request' type-id='6bda6b03' id='f7fc1936'/>
    <typedef-decl name='fw_status' type-id='3ff5601b' id='af479666'/>
    <typedef-decl name='fw_string' type-id='2c860742' id='118cc21d'/>
    <typedef-decl name='fw_study' type-id='f3ca7520' id='5eb49d19'/>
    <typedef-decl name='fw_table' type-id='3458e089' id='81d92950'/>
    <typedef-decl name='fw_units' type-id='d060b8d2' id='a52e1de3'/>
    <typedef-decl name='fw_value' type-id='38f372cc' id='b0a36375'/>
    <typedef-decl name='fw_write_callback' type-id='18fac326' id='33538177'/>
    <typedef-decl name='int32_t' type-id='33f57a65' id='3ff5601b'/>
    <typedef-decl name='int64_t' type-id='0c9942d2' id='9da381c4'/>
    <typedef-decl name='ptrdiff_t' type-id='95e97e5f' id='fc84bffe'/>
    <typedef-decl name='size_t' type-id='f0981eec' id='b59d7dce'/>
    <typedef-decl name='uint32_t' type-id='62f1140c' id='8f92235e'/>
    <typedef-decl name='uint64_t' type-id='8910171f' id='9c313c2d'/>
    <typedef-decl name='uint8_t' type-id='c51d6389' id='b96825af'/>
    <type-decl name='unsigned char' size-in-bits='8' id='002ac4a6'/>
    <type-decl name='unsigned int' size-in-bits='32' id='f0981eeb'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='f0981eec'/>
    <pointer-type-def type-id='07025727' size-in-bits='64' id='a2c1fcbf'/>
    <qualified-type-def type-id='70f30c37' const='yes' id='155cd8de'/>
    <pointer-type-def type-id='155cd8de' size-in-bits='64' id='9529881c'/>
    <qualified-type-def type-id='d2141ee9' const='yes' id='298f624e'/>
    <pointer-type-def type-id='298f624e' size-in-bits='64' id='d0b7e36c'/>
    <qualified-type-def type-id='a84c031d' const='yes' id='9b45d938'/>
    <pointer-type-def type-id='9b45d938' size-in-bits='64' id='80f4b756'/>
    <pointer-type-def type-id='403dbc71' size-in-bits='64' id='e5f872ed'/>
    <pointer-type-def type-id='40b2c106' size-in-bits='64' id='adca76b0'/>
    <pointer-type-def type-id='c1799d40' size-in-bits='64' id='fea286b2'/>
    <pointer-type-def type-id='42a2d6e9' size-in-bits='64' id='7b833b3d'/>
    <qualified-type-def type-id='80f4b756' const='yes' id='b99c00c9'/>
    <pointer-type-def type-id='b99c00c9' size-in-bits='64' id='13956559'/>
    <qualified-type-def type-id='a0eb0f08' const='yes' id='c80c3491'/>
    <pointer-type-def type-id='c80c3491' size-in-bits='64' id='a6370261'/>
    <pointer-type-def type-id='a6370261' size-in-bits='64' id='f3989c11'/>
    <qualified-type-def type-id='80a7eea9' const='yes' id='71db6dd4'/>
    <qualified-type-def type-id='9d0c9164' const='yes' id='71db6dd5'/>
    <pointer-type-def type-id='71db6dd4' size-in-bits='64' id='3a6e26da'/>
    <pointer-type-def type-id='71db6dd5' size-in-bits='64' id='3a6e26db'/>
    <qualified-type-def type-id='a4e82b25' const='yes' id='4f673bf5'/>
    <pointer-type-def type-id='4f673bf5' size-in-bits='64' id='de83400d'/>
    <qualified-type-def type-id='66fc4b96' const='yes' id='d097f3c6'/>
    <pointer-type-def type-id='d097f3c6' size-in-bits='64' id='4b34fc84'/>
    <qualified-type-def type-id='551185ab' const='yes' id='1369a1bb'/>
    <pointer-type-def type-id='1369a1bb' size-in-bits='64' id='20495743'/>
    <qualified-type-def type-id='37282c6c' const='yes' id='0059c4dc'/>
    <pointer-type-def type-id='0059c4dc' size-in-bits='64' id='83510f42'/>
    <qualified-type-def type-id='bd67ae30' const='yes' id='080f9fa0'/>
    <pointer-type-def type-id='080f9fa0' size-in-bits='64' id='3a98263e'/>
    <qualified-type-def type-id='d9573ace' const='yes' id='cbd77e9e'/>
    <pointer-type-def type-id='cbd77e9e' size-in-bits='64' id='983c755c'/>
    <qualified-type-def type-id='befea7f2' const='yes' id='b4e4546b'/>
    <qualified-type-def type-id='c05f14db' const='yes' id='b4e4546c'/>
    <pointer-type-def type-id='b4e4546b' size-in-bits='64' id='0470a253'/>
    <pointer-type-def type-id='b4e4546c' size-in-bits='64' id='0470a254'/>
    <qualified-type-def type-id='0470a254' const='yes' id='7c0f5d68'/>
    <pointer-type-def type-id='7c0f5d68' size-in-bits='64' id='8e2fcee6'/>
    <qualified-type-def type-id='b56deade' const='yes' id='5bac674f'/>
    <qualified-type-def type-id='3088201f' const='yes' id='5bac6750'/>
    <pointer-type-def type-id='5bac674f' size-in-bits='64' id='b566c3ff'/>
    <pointer-type-def type-id='5bac6750' size-in-bits='64' id='b566c400'/>
    <qualified-type-def type-id='50e370cc' const='yes' id='03d3563c'/>
    <pointer-type-def type-id='03d3563c' size-in-bits='64' id='1bb084a2'/>
    <qualified-type-def type-id='d48e8b60' const='yes' id='e1c29290'/>
    <pointer-type-def type-id='e1c29290' size-in-bits='64' id='1f4cface'/>
    <qualified-type-def type-id='1f4cface' const='yes' id='f2aff2c1'/>
    <pointer-type-def type-id='f2aff2c1' size-in-bits='64' id='f5fb67f1'/>
    <qualified-type-def type-id='b16bb756' const='yes' id='8147e6c6'/>
    <pointer-type-def type-id='8147e6c6' size-in-bits='64' id='70308584'/>
    <qualified-type-def type-id='89571d8a' const='yes' id='d6a6ccba'/>
    <pointer-type-def type-id='d6a6ccba' size-in-bits='64' id='789406b0'/>
    <qualified-type-def type-id='65ab87ab' const='yes' id='edd7e1db'/>
    <pointer-type-def type-id='edd7e1db' size-in-bits='64' id='5bd8ae63'/>
    <qualified-type-def type-id='cafd51c5' const='yes' id='5e4977d5'/>
    <pointer-type-def type-id='5e4977d5' size-in-bits='64' id='6ca7e66d'/>
    <qualified-type-def type-id='6ca7e66d' const='yes' id='bfe5a4c2'/>
    <pointer-type-def type-id='bfe5a4c2' size-in-bits='64' id='fe829938'/>
    <qualified-type-def type-id='961cba72' const='yes' id='c26c5677'/>
    <qualified-type-def type-id='78ed3ae7' const='yes' id='c26c5678'/>
    <pointer-type-def type-id='c26c5677' size-in-bits='64' id='6d8bf467'/>
    <pointer-type-def type-id='c26c5678' size-in-bits='64' id='6d8bf468'/>
    <qualified-type-def type-id='f3536a49' const='yes' id='3c0f6b19'/>
    <pointer-type-def type-id='3c0f6b19' size-in-bits='64' id='bf45c149'/>
    <qualified-type-def type-id='0ae0e3ce' const='yes' id='f0dcee9e'/>
    <pointer-type-def type-id='f0dcee9e' size-in-bits='64' id='dfcbc55c'/>
    <qualified-type-def type-id='d2cb023a' const='yes' id='4de7ec01'/>
    <qualified-type-def type-id='12b59d31' const='yes' id='4de7ec02'/>
    <pointer-type-def type-id='4de7ec01' size-in-bits='64' id='cf18c7b1'/>
    <pointer-type-def type-id='4de7ec02' size-in-bits='64' id='cf18c7b2'/>
    <qualified-type-def type-id='c0c472ac' const='yes' id='5ecb003f'/>
    <qualified-type-def type-id='b3e034cf' const='yes' id='5ecb0040'/>
    <pointer-type-def type-id='5ecb003f' size-in-bits='64' id='4e91210f'/>
    <pointer-type-def type-id='5ecb0040' size-in-bits='64' id='4e912110'/>
    <pointer-type-def type-id='9535485e' size-in-bits='64' id='0f0efca8'/>
    <qualified-type-def type-id='e32a25de' const='yes' id='6a5ff32e'/>
    <pointer-type-def type-id='6a5ff32e' size-in-bits='64' id='790b8f4c'/>
    <pointer-type-def type-id='824fb2e7' size-in-bits='64' id='85e377fb'/>
    <qualified-type-def type-id='e098aeea' const='yes' id='0a8a745a'/>
    <pointer-type-def type-id='0a8a745a' size-in-bits='64' id='07f54c50'/>
    <qualified-type-def type-id='f1b89e80' const='yes' id='55dbc130'/>
    <pointer-type-def type-id='55dbc130' size-in-bits='64' id='42f0fbee'/>
    <qualified-type-def type-id='efed627d' const='yes' id='ca1f21ad'/>
    <pointer-type-def type-id='ca1f21ad' size-in-bits='64' id='b601c785'/>
    <qualified-type-def type-id='cb4f0ab1' const='yes' id='ae58e501'/>
    <pointer-type-def type-id='ae58e501' size-in-bits='64' id='a0f0c2b1'/>
    <qualified-type-def type-id='d27e9e93' const='yes' id='2bb30632'/>
    <qualified-type-def type-id='436f68a2' const='yes' id='2bb30633'/>
    <pointer-type-def type-id='2bb30632' size-in-bits='64' id='e2d297c9'/>
    <pointer-type-def type-id='2bb30633' size-in-bits='64' id='e2d297c8'/>
    <qualified-type-def type-id='5fa3a3c4' const='yes' id='67e773b4'/>
    <pointer-type-def type-id='67e773b4' size-in-bits='64' id='2f5b01ba'/>
    <pointer-type-def type-id='2f5b01ba' size-in-bits='64' id='1c4375b0'/>
    <qualified-type-def type-id='f7fc1936' const='yes' id='10089e26'/>
    <pointer-type-def type-id='10089e26' size-in-bits='64' id='4990cce4'/>
    <qualified-type-def type-id='118cc21d' const='yes' id='866dd8ed'/>
    <pointer-type-def type-id='866dd8ed' size-in-bits='64' id='65ec4145'/>
    <qualified-type-def type-id='5eb49d19' const='yes' id='03ce71a9'/>
    <pointer-type-def type-id='03ce71a9' size-in-bits='64' id='80fcb139'/>
    <qualified-type-def type-id='81d92950' const='yes' id='d2d76340'/>
    <pointer-type-def type-id='d2d76340' size-in-bits='64' id='53117fde'/>
    <qualified-type-def type-id='a52e1de3' const='yes' id='2cf45cd3'/>
    <pointer-type-def type-id='2cf45cd3' size-in-bits='64' id='bdae5bfb'/>
    <qualified-type-def type-id='38f372cc' const='yes' id='53acd905'/>
    <qualified-type-def type-id='b0a36375' const='yes' id='53acd906'/>
    <pointer-type-def type-id='53acd905' size-in-bits='64' id='e819e4fd'/>
    <pointer-type-def type-id='53acd906' size-in-bits='64' id='e819e4fe'/>
    <qualified-type-def type-id='e819e4fe' const='yes' id='0edc12d2'/>
    <pointer-type-def type-id='0edc12d2' size-in-bits='64' id='5c71dc68'/>
    <qualified-type-def type-id='3ff5601b' const='yes' id='922df12b'/>
    <pointer-type-def type-id='922df12b' size-in-bits='64' id='1f526493'/>
    <qualified-type-def type-id='9da381c4' const='yes' id='f07b7694'/>
    <pointer-type-def type-id='f07b7694' size-in-bits='64' id='505bed1a'/>
    <qualified-type-def type-id='b96825af' const='yes' id='2b61797f'/>
    <pointer-type-def type-id='2b61797f' size-in-bits='64' id='9f7200cf'/>
    <pointer-type-def type-id='a0eb0f08' size-in-bits='64' id='7408d286'/>
    <pointer-type-def type-id='7408d286' size-in-bits='64' id='55e3a4c4'/>
    <pointer-type-def type-id='c9a2ee46' size-in-bits='64' id='aa94869b'/>
    <pointer-type-def type-id='aa94869b' size-in-bits='64' id='38d008a3'/>
    <pointer-type-def type-id='358f771a' size-in-bits='64' id='f2a2b2d8'/>
    <pointer-type-def type-id='80a7eea9' size-in-bits='64' id='fe78d591'/>
    <pointer-type-def type-id='a4e82b25' size-in-bits='64' id='74c863de'/>
    <pointer-type-def type-id='74c863de' size-in-bits='64' id='cb75591c'/>
    <pointer-type-def type-id='66fc4b96' size-in-bits='64' id='9232f6dd'/>
    <pointer-type-def type-id='9232f6dd' size-in-bits='64' id='1d3ac6d5'/>
    <pointer-type-def type-id='551185ab' size-in-bits='64' id='e34e2a74'/>
    <pointer-type-def type-id='e34e2a74' size-in-bits='64' id='320cb1fa'/>
    <pointer-type-def type-id='191757b9' size-in-bits='64' id='99152261'/>
    <pointer-type-def type-id='8ce7205b' size-in-bits='64' id='cc9c647b'/>
    <pointer-type-def type-id='28b2c88c' size-in-bits='64' id='ef57cfaa'/>
    <pointer-type-def type-id='09ba8f85' size-in-bits='64' id='c5d3c175'/>
    <pointer-type-def type-id='befea7f2' size-in-bits='64' id='849a9480'/>
    <pointer-type-def type-id='b56deade' size-in-bits='64' id='7aba0a94'/>
    <pointer-type-def type-id='23beb385' size-in-bits='64' id='83047105'/>
    <pointer-type-def type-id='d5885d41' size-in-bits='64' id='ad3fd4b9'/>
    <pointer-type-def type-id='b16bb756' size-in-bits='64' id='abef4e41'/>
    <pointer-type-def type-id='abef4e41' size-in-bits='64' id='14b87271'/>
    <pointer-type-def type-id='89571d8a' size-in-bits='64' id='278da26f'/>
    <pointer-type-def type-id='278da26f' size-in-bits='64' id='88f6729f'/>
    <pointer-type-def type-id='bee44b77' size-in-bits='64' id='e157013f'/>
    <pointer-type-def type-id='b8f3d574' size-in-bits='64' id='0f1f9892'/>
    <pointer-type-def type-id='09deb50a' size-in-bits='64' id='f7f360a8'/>
    <pointer-type-def type-id='961cba72' size-in-bits='64' id='029745f0'/>
    <pointer-type-def type-id='f3536a49' size-in-bits='64' id='34558bd2'/>
    <pointer-type-def type-id='34558bd2' size-in-bits='64' id='5aab5768'/>
    <pointer-type-def type-id='a7c9657f' size-in-bits='64' id='451f2e57'/>
    <pointer-type-def type-id='d2cb023a' size-in-bits='64' id='20819cd8'/>
    <pointer-type-def type-id='c0c472ac' size-in-bits='64' id='4a77a67a'/>
    <pointer-type-def type-id='a89c317f' size-in-bits='64' id='73218077'/>
    <pointer-type-def type-id='235e07d0' size-in-bits='64' id='b0690046'/>
    <pointer-type-def type-id='17430619' size-in-bits='64' id='3feb5391'/>
    <pointer-type-def type-id='a2e49941' size-in-bits='64' id='c786b239'/>
    <pointer-type-def type-id='cb72de3b' size-in-bits='64' id='326caf6b'/>
    <pointer-type-def type-id='f1b89e80' size-in-bits='64' id='8616af0f'/>
    <pointer-type-def type-id='8616af0f' size-in-bits='64' id='3ab5b73f'/>
    <pointer-type-def type-id='c5023b44' size-in-bits='64' id='40f5a022'/>
    <pointer-type-def type-id='d36eb840' size-in-bits='64' id='4e8978b6'/>
    <pointer-type-def type-id='d27e9e93' size-in-bits='64' id='a97048a3'/>
    <pointer-type-def type-id='2f6659e5' size-in-bits='64' id='7f2be4c5'/>
    <pointer-type-def type-id='6bda6b03' size-in-bits='64' id='9e141d23'/>
    <pointer-type-def type-id='6dffa7d8' size-in-bits='64' id='c43f50de'/>
    <pointer-type-def type-id='6cd0452a' size-in-bits='64' id='790b8de8'/>
    <pointer-type-def type-id='2c860742' size-in-bits='64' id='d87e5a30'/>
    <pointer-type-def type-id='5eb49d19' size-in-bits='64' id='55a2a136'/>
    <pointer-type-def type-id='55a2a136' size-in-bits='64' id='eb039f14'/>
    <pointer-type-def type-id='81d92950' size-in-bits='64' id='d6060db1'/>
    <pointer-type-def type-id='d6060db1' size-in-bits='64' id='86876b01'/>
    <pointer-type-def type-id='0a07bd72' size-in-bits='64' id='3aa59240'/>
    <pointer-type-def type-id='a52e1de3' size-in-bits='64' id='7591f2b0'/>
    <pointer-type-def type-id='7591f2b0' size-in-bits='64' id='aec0e86e'/>
    <pointer-type-def type-id='38f372cc' size-in-bits='64' id='d0deccaa'/>
    <pointer-type-def type-id='3ff5601b' size-in-bits='64' id='4aafb922'/>
    <pointer-type-def type-id='4aafb922' size-in-bits='64' id='9aa04798'/>
    <pointer-type-def type-id='9da381c4' size-in-bits='64' id='cb785ebf'/>
    <pointer-type-def type-id='cb785ebf' size-in-bits='64' id='e37ce48f'/>
    <pointer-type-def type-id='b59d7dce' size-in-bits='64' id='78c01427'/>
    <pointer-type-def type-id='81b86692' size-in-bits='64' id='ca7aa95c'/>
    <pointer-type-def type-id='649892a0' size-in-bits='64' id='31f8a9f2'/>
    <pointer-type-def type-id='afe6c00c' size-in-bits='64' id='4f133d3e'/>
    <pointer-type-def type-id='d3a5d689' size-in-bits='64' id='6a43496d'/>
    <pointer-type-def type-id='d5f2362b' size-in-bits='64' id='01084dff'/>
    <pointer-type-def type-id='795fd8fd' size-in-bits='64' id='95e1e7d1'/>
    <pointer-type-def type-id='6b1231da' size-in-bits='64' id='ac9f032c'/>
    <pointer-type-def type-id='2b7cc43a' size-in-bits='64' id='3d31362c'/>
    <pointer-type-def type-id='4ac40360' size-in-bits='64' id='377f9592'/>
    <pointer-type-def type-id='f3a88ed8' size-in-bits='64' id='3a0805ba'/>
    <pointer-type-def type-id='b3be2ee7' size-in-bits='64' id='8c895993'/>
    <pointer-type-def type-id='96a5b073' size-in-bits='64' id='23f20cef'/>
    <pointer-type-def type-id='c423ad58' size-in-bits='64' id='f81d78ca'/>
    <pointer-type-def type-id='f107060b' size-in-bits='64' id='63dad3f7'/>
    <pointer-type-def type-id='24a7c8f2' size-in-bits='64' id='ecd7868c'/>
    <pointer-type-def type-id='54a8c256' size-in-bits='64' id='7c688178'/>
    <pointer-type-def type-id='219940af' size-in-bits='64' id='21d6765b'/>
    <pointer-type-def type-id='90456942' size-in-bits='64' id='3af11314'/>
    <pointer-type-def type-id='9181b552' size-in-bits='64' id='556a22c4'/>
    <pointer-type-def type-id='ef9fd22f' size-in-bits='64' id='40c5fed3'/>
    <pointer-type-def type-id='f497142a' size-in-bits='64' id='2b34ec54'/>
    <pointer-type-def type-id='73bc66b3' size-in-bits='64' id='4f8d98f7'/>
    <pointer-type-def type-id='6a9e3306' size-in-bits='64' id='41bc38f8'/>
    <pointer-type-def type-id='8c277ed2' size-in-bits='64' id='12d8b594'/>
    <pointer-type-def type-id='ce5d4954' size-in-bits='64' id='e98bcede'/>
    <pointer-type-def type-id='e0132474' size-in-bits='64' id='3852b26e'/>
    <pointer-type-def type-id='019a4213' size-in-bits='64' id='ed1a9457'/>
    <pointer-type-def type-id='6a2730f7' size-in-bits='64' id='63898503'/>
    <pointer-type-def type-id='0ab8ef2e' size-in-bits='64' id='9fff4178'/>
    <pointer-type-def type-id='94a28bcf' size-in-bits='64' id='61a94ef3'/>
    <pointer-type-def type-id='be58a4ae' size-in-bits='64' id='49537408'/>
    <pointer-type-def type-id='57551d9f' size-in-bits='64' id='d47ed7cb'/>
    <pointer-type-def type-id='d562ae1a' size-in-bits='64' id='ee40322c'/>
    <pointer-type-def type-id='712853a1' size-in-bits='64' id='a6548c2d'/>
    <pointer-type-def type-id='9f728b40' size-in-bits='64' id='d20b6162'/>
    <pointer-type-def type-id='8afce20b' size-in-bits='64' id='e4755cbf'/>
    <pointer-type-def type-id='bc8bbeae' size-in-bits='64' id='8eaff400'/>
    <pointer-type-def type-id='f952bcbd' size-in-bits='64' id='c354e8a9'/>
    <pointer-type-def type-id='348b712b' size-in-bits='64' id='725cda8f'/>
    <pointer-type-def type-id='8d706c54' size-in-bits='64' id='9ac87496'/>
    <pointer-type-def type-id='33c0da5b' size-in-bits='64' id='9b57a5ef'/>
    <pointer-type-def type-id='d47559f0' size-in-bits='64' id='1d4033aa'/>
    <pointer-type-def type-id='6120a89c' size-in-bits='64' id='9bbed7ee'/>
    <pointer-type-def type-id='192c7bd0' size-in-bits='64' id='502afc22'/>
    <pointer-type-def type-id='90233a35' size-in-bits='64' id='41248379'/>
    <pointer-type-def type-id='4d563677' size-in-bits='64' id='155c3543'/>
    <pointer-type-def type-id='751a4f4f' size-in-bits='64' id='13776ab3'/>
    <pointer-type-def type-id='b359d58f' size-in-bits='64' id='d7bf2473'/>
    <pointer-type-def type-id='d12d2a16' size-in-bits='64' id='84469858'/>
    <pointer-type-def type-id='c5d1dcfe' size-in-bits='64' id='897f6108'/>
    <pointer-type-def type-id='42786ded' size-in-bits='64' id='c1dcf971'/>
    <pointer-type-def type-id='51cafb3d' size-in-bits='64' id='50ee6071'/>
    <pointer-type-def type-id='500220d2' size-in-bits='64' id='d117c45c'/>
    <pointer-type-def type-id='801ea23a' size-in-bits='64' id='4236f034'/>
    <pointer-type-def type-id='cdc6fd94' size-in-bits='64' id='ee4771d6'/>
    <pointer-type-def type-id='9ab16a73' size-in-bits='64' id='f0a5462f'/>
    <pointer-type-def type-id='da790c34' size-in-bits='64' id='289c71de'/>
    <pointer-type-def type-id='0d03a111' size-in-bits='64' id='4da2b045'/>
    <pointer-type-def type-id='3ceae15b' size-in-bits='64' id='f8bb0a27'/>
    <pointer-type-def type-id='a67133c8' size-in-bits='64' id='c1f756fa'/>
    <pointer-type-def type-id='2d722dce' size-in-bits='64' id='2c22b360'/>
    <pointer-type-def type-id='a670f7ad' size-in-bits='64' id='d60403c9'/>
    <pointer-type-def type-id='ba550db8' size-in-bits='64' id='33f00292'/>
    <pointer-type-def type-id='9abe2b54' size-in-bits='64' id='baf91dd6'/>
    <pointer-type-def type-id='f8b67d08' size-in-bits='64' id='d84dc67a'/>
    <pointer-type-def type-id='849efcc1' size-in-bits='64' id='291db23d'/>
    <pointer-type-def type-id='79646372' size-in-bits='64' id='d3515cac'/>
    <pointer-type-def type-id='dd07bfc7' size-in-bits='64' id='7b73e08b'/>
    <pointer-type-def type-id='80cadb86' size-in-bits='64' id='a1540308'/>
    <pointer-type-def type-id='b8e6a049' size-in-bits='64' id='f44a1fbd'/>
    <pointer-type-def type-id='fec2782a' size-in-bits='64' id='b98b07cc'/>
    <pointer-type-def type-id='2cdb455c' size-in-bits='64' id='18fac326'/>
    <pointer-type-def type-id='c4f83179' size-in-bits='64' id='360c59bd'/>
    <pointer-type-def type-id='e1945393' size-in-bits='64' id='19a71627'/>
    <pointer-type-def type-id='cb90d125' size-in-bits='64' id='2f131b09'/>
    <pointer-type-def type-id='34e056f0' size-in-bits='64' id='f151edb2'/>
    <pointer-type-def type-id='120213f6' size-in-bits='64' id='086491d8'/>
    <pointer-type-def type-id='8a8dea96' size-in-bits='64' id='48304a20'/>
    <pointer-type-def type-id='281f641b' size-in-bits='64' id='6808f4cf'/>
    <pointer-type-def type-id='e94b87a0' size-in-bits='64' id='f8af7f9a'/>
    <pointer-type-def type-id='ae2eaa42' size-in-bits='64' id='0838a534'/>
    <pointer-type-def type-id='0543cc8c' size-in-bits='64' id='ab92adb6'/>
    <pointer-type-def type-id='43e580fe' size-in-bits='64' id='d6a3f1c0'/>
    <pointer-type-def type-id='554d9c79' size-in-bits='64' id='d9438ab5'/>
    <pointer-type-def type-id='4d3d7af2' size-in-bits='64' id='79d1378c'/>
    <pointer-type-def type-id='2b454a77' size-in-bits='64' id='d8b6b02b'/>
    <pointer-type-def type-id='bfc9542d' size-in-bits='64' id='73d62491'/>
    <pointer-type-def type-id='49d8f317' size-in-bits='64' id='9bfead23'/>
    <pointer-type-def type-id='f84a2b30' size-in-bits='64' id='5ed7c072'/>
    <pointer-type-def type-id='d3bb24e3' size-in-bits='64' id='491c624f'/>
    <pointer-type-def type-id='233c2ec8' size-in-bits='64' id='68399512'/>
    <pointer-type-def type-id='b9247adb' size-in-bits='64' id='8bbb5c47'/>
    <pointer-type-def type-id='108d3546' size-in-bits='64' id='5662e8a0'/>
    <pointer-type-def type-id='01b5a12d' size-in-bits='64' id='28923d19'/>
    <pointer-type-def type-id='28eb0256' size-in-bits='64' id='4401bd68'/>
    <pointer-type-def type-id='12947180' size-in-bits='64' id='118c88a2'/>
    <pointer-type-def type-id='681f9303' size-in-bits='64' id='30c57e37'/>
    <pointer-type-def type-id='d47edfc8' size-in-bits='64' id='c1a60cfa'/>
    <pointer-type-def type-id='e20ce127' size-in-bits='64' id='78d89573'/>
    <pointer-type-def type-id='bb74777a' size-in-bits='64' id='b5806e9c'/>
    <pointer-type-def type-id='39f34ae9' size-in-bits='64' id='368e1fc5'/>
    <pointer-type-def type-id='c5c76c9c' size-in-bits='64' id='b7f9d8e6'/>
    <pointer-type-def type-id='7cca9422' size-in-bits='64' id='e60a2cfc'/>
    <pointer-type-def type-id='5d321733' size-in-bits='64' id='07f8f277'/>
    <pointer-type-def type-id='3ff80bfd' size-in-bits='64' id='ab03b4e1'/>
    <pointer-type-def type-id='140f771e' size-in-bits='64' id='16a36e28'/>
    <pointer-type-def type-id='609191f2' size-in-bits='64' id='76794904'/>
    <pointer-type-def type-id='65c9a2a8' size-in-bits='64' id='1f6ac5aa'/>
    <pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f'/>
    <pointer-type-def type-id='d27d896d' size-in-bits='64' id='4b0230d9'/>
    <pointer-type-def type-id='eaa32e2f' size-in-bits='64' id='63e171df'/>
    <class-decl name='ArrowArray' is-struct='yes' visibility='default' is-declaration-only='yes' id='70f30c37'/>
    <class-decl name='ArrowArrayStream' is-struct='yes' visibility='default' is-declaration-only='yes' id='07025727'/>
    <class-decl name='ArrowSchema' is-struct='yes' visibility='default' is-declaration-only='yes' id='d2141ee9'/>
    <class-decl name='fw_arrow_predictor' is-struct='yes' visibility='default' is-declaration-only='yes' id='9630eb8b'/>
    <class-decl name='fw_binding' is-struct='yes' visibility='default' is-declaration-only='yes' id='6bc11f78'/>
    <class-decl name='fw_buffer' is-struct='yes' visibility='default' is-declaration-only='yes' id='06b0d50d'/>
    <class-decl name='fw_builder' is-struct='yes' visibility='default' is-declaration-only='yes' id='f602a04e'/>
    <class-decl name='fw_engine' is-struct='yes' visibility='default' is-declaration-only='yes' id='25282709'/>
    <class-decl name='fw_error' is-struct='yes' visibility='default' is-declaration-only='yes' id='f00978a7'/>
    <class-decl name='fw_model' is-struct='yes' visibility='default' is-declaration-only='yes' id='8c0b7e94'/>
    <class-decl name='fw_search' is-struct='yes' visibility='default' is-declaration-only='yes' id='97a21cd7'/>
    <class-decl name='fw_study' is-struct='yes' visibility='default' is-declaration-only='yes' id='f3ca7520'/>
    <class-decl name='fw_table' is-struct='yes' visibility='default' is-declaration-only='yes' id='3458e089'/>
    <class-decl name='fw_units' is-struct='yes' visibility='default' is-declaration-only='yes' id='d060b8d2'/>
    <type-decl name='void' id='48b5725f'/>
    <var-decl name='to_fw_abi_version' type-id='0838a534' mangled-name='to_fw_abi_version' visibility='default' elf-symbol-id='to_fw_abi_version'/>
    <var-decl name='to_fw_arrow_predictor_create' type-id='e98bcede' mangled-name='to_fw_arrow_predictor_create' visibility='default' elf-symbol-id='to_fw_arrow_predictor_create'/>
    <var-decl name='to_fw_arrow_predictor_next' type-id='9b57a5ef' mangled-name='to_fw_arrow_predictor_next' visibility='default' elf-symbol-id='to_fw_arrow_predictor_next'/>
    <var-decl name='to_fw_arrow_predictor_release' type-id='68399512' mangled-name='to_fw_arrow_predictor_release' visibility='default' elf-symbol-id='to_fw_arrow_predictor_release'/>
    <var-decl name='to_fw_binding_create' type-id='3852b26e' mangled-name='to_fw_binding_create' visibility='default' elf-symbol-id='to_fw_binding_create'/>
    <var-decl name='to_fw_binding_predict' type-id='4f133d3e' mangled-name='to_fw_binding_predict' visibility='default' elf-symbol-id='to_fw_binding_predict'/>
    <var-decl name='to_fw_binding_release' type-id='8bbb5c47' mangled-name='to_fw_binding_release' visibility='default' elf-symbol-id='to_fw_binding_release'/>
    <var-decl name='to_fw_buffer_data' type-id='adca76b0' mangled-name='to_fw_buffer_data' visibility='default' elf-symbol-id='to_fw_buffer_data'/>
    <var-decl name='to_fw_buffer_length' type-id='2f131b09' mangled-name='to_fw_buffer_length' visibility='default' elf-symbol-id='to_fw_buffer_length'/>
    <var-decl name='to_fw_buffer_release' type-id='5662e8a0' mangled-name='to_fw_buffer_release' visibility='default' elf-symbol-id='to_fw_buffer_release'/>
    <var-decl name='to_fw_builder_add_arrow' type-id='1d4033aa' mangled-name='to_fw_builder_add_arrow' visibility='default' elf-symbol-id='to_fw_builder_add_arrow'/>
    <var-decl name='to_fw_builder_add_codes' type-id='13776ab3' mangled-name='to_fw_builder_add_codes' visibility='default' elf-symbol-id='to_fw_builder_add_codes'/>
    <var-decl name='to_fw_builder_add_csr' type-id='c1dcf971' mangled-name='to_fw_builder_add_csr' visibility='default' elf-symbol-id='to_fw_builder_add_csr'/>
    <var-decl name='to_fw_builder_add_dates' type-id='41248379' mangled-name='to_fw_builder_add_dates' visibility='default' elf-symbol-id='to_fw_builder_add_dates'/>
    <var-decl name='to_fw_builder_add_matrix' type-id='9bbed7ee' mangled-name='to_fw_builder_add_matrix' visibility='default' elf-symbol-id='to_fw_builder_add_matrix'/>
    <var-decl name='to_fw_builder_add_numbers' type-id='d7bf2473' mangled-name='to_fw_builder_add_numbers' visibility='default' elf-symbol-id='to_fw_builder_add_numbers'/>
    <var-decl name='to_fw_builder_add_strings' type-id='155c3543' mangled-name='to_fw_builder_add_strings' visibility='default' elf-symbol-id='to_fw_builder_add_strings'/>
    <var-decl name='to_fw_builder_add_unreadable' type-id='502afc22' mangled-name='to_fw_builder_add_unreadable' visibility='default' elf-symbol-id='to_fw_builder_add_unreadable'/>
    <var-decl name='to_fw_builder_create' type-id='c1f756fa' mangled-name='to_fw_builder_create' visibility='default' elf-symbol-id='to_fw_builder_create'/>
    <var-decl name='to_fw_builder_finish' type-id='897f6108' mangled-name='to_fw_builder_finish' visibility='default' elf-symbol-id='to_fw_builder_finish'/>
    <var-decl name='to_fw_builder_from_arrow_stream' type-id='ca7aa95c' mangled-name='to_fw_builder_from_arrow_stream' visibility='default' elf-symbol-id='to_fw_builder_from_arrow_stream'/>
    <var-decl name='to_fw_builder_keep_spelling' type-id='84469858' mangled-name='to_fw_builder_keep_spelling' visibility='default' elf-symbol-id='to_fw_builder_keep_spelling'/>
    <var-decl name='to_fw_builder_lend_csr' type-id='c1dcf971' mangled-name='to_fw_builder_lend_csr' visibility='default' elf-symbol-id='to_fw_builder_lend_csr'/>
    <var-decl name='to_fw_builder_release' type-id='28923d19' mangled-name='to_fw_builder_release' visibility='default' elf-symbol-id='to_fw_builder_release'/>
    <var-decl name='to_fw_builder_row_count' type-id='f151edb2' mangled-name='to_fw_builder_row_count' visibility='default' elf-symbol-id='to_fw_builder_row_count'/>
    <var-decl name='to_fw_engine_check' type-id='ecd7868c' mangled-name='to_fw_engine_check' visibility='default' elf-symbol-id='to_fw_engine_check'/>
    <var-decl name='to_fw_engine_create' type-id='31f8a9f2' mangled-name='to_fw_engine_create' visibility='default' elf-symbol-id='to_fw_engine_create'/>
    <var-decl name='to_fw_engine_describe' type-id='21d6765b' mangled-name='to_fw_engine_describe' visibility='default' elf-symbol-id='to_fw_engine_describe'/>
    <var-decl name='to_fw_engine_register' type-id='50ee6071' mangled-name='to_fw_engine_register' visibility='default' elf-symbol-id='to_fw_engine_register'/>
    <var-decl name='to_fw_engine_release' type-id='4401bd68' mangled-name='to_fw_engine_release' visibility='default' elf-symbol-id='to_fw_engine_release'/>
    <var-decl name='to_fw_error_message' type-id='fea286b2' mangled-name='to_fw_error_message' visibility='default' elf-symbol-id='to_fw_error_message'/>
    <var-decl name='to_fw_error_release' type-id='118c88a2' mangled-name='to_fw_error_release' visibility='default' elf-symbol-id='to_fw_error_release'/>
    <var-decl name='to_fw_json_check' type-id='f8bb0a27' mangled-name='to_fw_json_check' visibility='default' elf-symbol-id='to_fw_json_check'/>
    <var-decl name='to_fw_model_class_count' type-id='48304a20' mangled-name='to_fw_model_class_count' visibility='default' elf-symbol-id='to_fw_model_class_count'/>
    <var-decl name='to_fw_model_class_label' type-id='7b833b3d' mangled-name='to_fw_model_class_label' visibility='default' elf-symbol-id='to_fw_model_class_label'/>
    <var-decl name='to_fw_model_describe' type-id='ee40322c' mangled-name='to_fw_model_describe' visibility='default' elf-symbol-id='to_fw_model_describe'/>
    <var-decl name='to_fw_model_explain' type-id='61a94ef3' mangled-name='to_fw_model_explain' visibility='default' elf-symbol-id='to_fw_model_explain'/>
    <var-decl name='to_fw_model_fit' type-id='4f8d98f7' mangled-name='to_fw_model_fit' visibility='default' elf-symbol-id='to_fw_model_fit'/>
    <var-decl name='to_fw_model_from_bytes' type-id='12d8b594' mangled-name='to_fw_model_from_bytes' visibility='default' elf-symbol-id='to_fw_model_from_bytes'/>
    <var-decl name='to_fw_model_load' type-id='3af11314' mangled-name='to_fw_model_load' visibility='default' elf-symbol-id='to_fw_model_load'/>
    <var-decl name='to_fw_model_predict' type-id='49537408' mangled-name='to_fw_model_predict' visibility='default' elf-symbol-id='to_fw_model_predict'/>
    <var-decl name='to_fw_model_predict_csv' type-id='61a94ef3' mangled-name='to_fw_model_predict_csv' visibility='default' elf-symbol-id='to_fw_model_predict_csv'/>
    <var-decl name='to_fw_model_predict_file' type-id='ed1a9457' mangled-name='to_fw_model_predict_file' visibility='default' elf-symbol-id='to_fw_model_predict_file'/>
    <var-decl name='to_fw_model_predict_stream' type-id='63898503' mangled-name='to_fw_model_predict_stream' visibility='default' elf-symbol-id='to_fw_model_predict_stream'/>
    <var-decl name='to_fw_model_release' type-id='30c57e37' mangled-name='to_fw_model_release' visibility='default' elf-symbol-id='to_fw_model_release'/>
    <var-decl name='to_fw_model_save' type-id='9fff4178' mangled-name='to_fw_model_save' visibility='default' elf-symbol-id='to_fw_model_save'/>
    <var-decl name='to_fw_model_score' type-id='61a94ef3' mangled-name='to_fw_model_score' visibility='default' elf-symbol-id='to_fw_model_score'/>
    <var-decl name='to_fw_model_to_bytes' type-id='d47ed7cb' mangled-name='to_fw_model_to_bytes' visibility='default' elf-symbol-id='to_fw_model_to_bytes'/>
    <var-decl name='to_fw_search_cancel' type-id='c1a60cfa' mangled-name='to_fw_search_cancel' visibility='default' elf-symbol-id='to_fw_search_cancel'/>
    <var-decl name='to_fw_search_compute_units' type-id='4236f034' mangled-name='to_fw_search_compute_units' visibility='default' elf-symbol-id='to_fw_search_compute_units'/>
    <var-decl name='to_fw_search_create' type-id='40c5fed3' mangled-name='to_fw_search_create' visibility='default' elf-symbol-id='to_fw_search_create'/>
    <var-decl name='to_fw_search_model' type-id='c354e8a9' mangled-name='to_fw_search_model' visibility='default' elf-symbol-id='to_fw_search_model'/>
    <var-decl name='to_fw_search_progress' type-id='8eaff400' mangled-name='to_fw_search_progress' visibility='default' elf-symbol-id='to_fw_search_progress'/>
    <var-decl name='to_fw_search_release' type-id='c1a60cfa' mangled-name='to_fw_search_release' visibility='default' elf-symbol-id='to_fw_search_release'/>
    <var-decl name='to_fw_search_result' type-id='8eaff400' mangled-name='to_fw_search_result' visibility='default' elf-symbol-id='to_fw_search_result'/>
    <var-decl name='to_fw_search_run' type-id='d117c45c' mangled-name='to_fw_search_run' visibility='default' elf-symbol-id='to_fw_search_run'/>
    <var-decl name='to_fw_search_submit_unit' type-id='f0a5462f' mangled-name='to_fw_search_submit_unit' visibility='default' elf-symbol-id='to_fw_search_submit_unit'/>
    <var-decl name='to_fw_search_summary' type-id='8eaff400' mangled-name='to_fw_search_summary' visibility='default' elf-symbol-id='to_fw_search_summary'/>
    <var-decl name='to_fw_search_take_units' type-id='ee4771d6' mangled-name='to_fw_search_take_units' visibility='default' elf-symbol-id='to_fw_search_take_units'/>
    <var-decl name='to_fw_study_ask' type-id='289c71de' mangled-name='to_fw_study_ask' visibility='default' elf-symbol-id='to_fw_study_ask'/>
    <var-decl name='to_fw_study_create' type-id='556a22c4' mangled-name='to_fw_study_create' visibility='default' elf-symbol-id='to_fw_study_create'/>
    <var-decl name='to_fw_study_release' type-id='78d89573' mangled-name='to_fw_study_release' visibility='default' elf-symbol-id='to_fw_study_release'/>
    <var-decl name='to_fw_study_result' type-id='725cda8f' mangled-name='to_fw_study_result' visibility='default' elf-symbol-id='to_fw_study_result'/>
    <var-decl name='to_fw_study_tell' type-id='4da2b045' mangled-name='to_fw_study_tell' visibility='default' elf-symbol-id='to_fw_study_tell'/>
    <var-decl name='to_fw_table_inspect' type-id='2b34ec54' mangled-name='to_fw_table_inspect' visibility='default' elf-symbol-id='to_fw_table_inspect'/>
    <var-decl name='to_fw_table_parse_csv' type-id='41bc38f8' mangled-name='to_fw_table_parse_csv' visibility='default' elf-symbol-id='to_fw_table_parse_csv'/>
    <var-decl name='to_fw_table_read_csv' type-id='7c688178' mangled-name='to_fw_table_read_csv' visibility='default' elf-symbol-id='to_fw_table_read_csv'/>
    <var-decl name='to_fw_table_release' type-id='b5806e9c' mangled-name='to_fw_table_release' visibility='default' elf-symbol-id='to_fw_table_release'/>
    <var-decl name='to_fw_table_rows' type-id='6808f4cf' mangled-name='to_fw_table_rows' visibility='default' elf-symbol-id='to_fw_table_rows'/>
    <var-decl name='to_fw_table_warnings' type-id='9ac87496' mangled-name='to_fw_table_warnings' visibility='default' elf-symbol-id='to_fw_table_warnings'/>
    <var-decl name='to_fw_units_affinity' type-id='d6a3f1c0' mangled-name='to_fw_units_affinity' visibility='default' elf-symbol-id='to_fw_units_affinity'/>
    <var-decl name='to_fw_units_bytes' type-id='7b73e08b' mangled-name='to_fw_units_bytes' visibility='default' elf-symbol-id='to_fw_units_bytes'/>
    <var-decl name='to_fw_units_count' type-id='f8af7f9a' mangled-name='to_fw_units_count' visibility='default' elf-symbol-id='to_fw_units_count'/>
    <var-decl name='to_fw_units_release' type-id='368e1fc5' mangled-name='to_fw_units_release' visibility='default' elf-symbol-id='to_fw_units_release'/>
    <var-decl name='to_fw_version' type-id='e5f872ed' mangled-name='to_fw_version' visibility='default' elf-symbol-id='to_fw_version'/>
    <var-decl name='to_foldwise_plugin' type-id='0f0efca8' mangled-name='to_foldwise_plugin' visibility='default' elf-symbol-id='to_foldwise_plugin'/>
    <var-decl name='to_fw_string' type-id='d87e5a30' mangled-name='to_fw_string' visibility='default' elf-symbol-id='to_fw_string'/>
    <var-decl name='to_fw_callbacks' type-id='99152261' mangled-name='to_fw_callbacks' visibility='default' elf-symbol-id='to_fw_callbacks'/>
    <var-decl name='to_fw_cell' type-id='cc9c647b' mangled-name='to_fw_cell' visibility='default' elf-symbol-id='to_fw_cell'/>
    <var-decl name='to_fw_value' type-id='d0deccaa' mangled-name='to_fw_value' visibility='default' elf-symbol-id='to_fw_value'/>
    <var-decl name='to_fw_column' type-id='c5d3c175' mangled-name='to_fw_column' visibility='default' elf-symbol-id='to_fw_column'/>
    <var-decl name='to_fw_matrix' type-id='f7f360a8' mangled-name='to_fw_matrix' visibility='default' elf-symbol-id='to_fw_matrix'/>
    <var-decl name='to_fw_dataset' type-id='83047105' mangled-name='to_fw_dataset' visibility='default' elf-symbol-id='to_fw_dataset'/>
    <var-decl name='to_fw_shape' type-id='4e8978b6' mangled-name='to_fw_shape' visibility='default' elf-symbol-id='to_fw_shape'/>
    <var-decl name='to_fw_split_request' type-id='9e141d23' mangled-name='to_fw_split_request' visibility='default' elf-symbol-id='to_fw_split_request'/>
    <var-decl name='to_fw_split' type-id='7f2be4c5' mangled-name='to_fw_split' visibility='default' elf-symbol-id='to_fw_split'/>
    <var-decl name='to_fw_context' type-id='7aba0a94' mangled-name='to_fw_context' visibility='default' elf-symbol-id='to_fw_context'/>
    <var-decl name='to_fw_component' type-id='849a9480' mangled-name='to_fw_component' visibility='default' elf-symbol-id='to_fw_component'/>
    <var-decl name='to_fw_plugin' type-id='4a77a67a' mangled-name='to_fw_plugin' visibility='default' elf-symbol-id='to_fw_plugin'/>
    <var-decl name='to_fw_attributes' type-id='f2a2b2d8' mangled-name='to_fw_attributes' visibility='default' elf-symbol-id='to_fw_attributes'/>
    <var-decl name='to_fw_predictions' type-id='73218077' mangled-name='to_fw_predictions' visibility='default' elf-symbol-id='to_fw_predictions'/>
    <var-decl name='to_fw_estimator' type-id='e157013f' mangled-name='to_fw_estimator' visibility='default' elf-symbol-id='to_fw_estimator'/>
    <var-decl name='to_fw_fold' type-id='0f1f9892' mangled-name='to_fw_fold' visibility='default' elf-symbol-id='to_fw_fold'/>
    <var-decl name='to_fw_members' type-id='029745f0' mangled-name='to_fw_members' visibility='default' elf-symbol-id='to_fw_members'/>
    <var-decl name='to_fw_chain' type-id='ef57cfaa' mangled-name='to_fw_chain' visibility='default' elf-symbol-id='to_fw_chain'/>
    <var-decl name='to_fw_output' type-id='20819cd8' mangled-name='to_fw_output' visibility='default' elf-symbol-id='to_fw_output'/>
    <var-decl name='to_fw_transformer' type-id='3aa59240' mangled-name='to_fw_transformer' visibility='default' elf-symbol-id='to_fw_transformer'/>
    <var-decl name='to_fw_preparer' type-id='b0690046' mangled-name='to_fw_preparer' visibility='default' elf-symbol-id='to_fw_preparer'/>
    <var-decl name='to_fw_recipe' type-id='c786b239' mangled-name='to_fw_recipe' visibility='default' elf-symbol-id='to_fw_recipe'/>
    <var-decl name='to_fw_scorer' type-id='326caf6b' mangled-name='to_fw_scorer' visibility='default' elf-symbol-id='to_fw_scorer'/>
    <var-decl name='to_fw_state' type-id='c43f50de' mangled-name='to_fw_state' visibility='default' elf-symbol-id='to_fw_state'/>
    <var-decl name='to_fw_dimension' type-id='ad3fd4b9' mangled-name='to_fw_dimension' visibility='default' elf-symbol-id='to_fw_dimension'/>
    <var-decl name='to_fw_space' type-id='a97048a3' mangled-name='to_fw_space' visibility='default' elf-symbol-id='to_fw_space'/>
    <var-decl name='to_fw_search_info' type-id='40f5a022' mangled-name='to_fw_search_info' visibility='default' elf-symbol-id='to_fw_search_info'/>
    <var-decl name='to_fw_proposal' type-id='3feb5391' mangled-name='to_fw_proposal' visibility='default' elf-symbol-id='to_fw_proposal'/>
    <var-decl name='to_fw_batch' type-id='fe78d591' mangled-name='to_fw_batch' visibility='default' elf-symbol-id='to_fw_batch'/>
    <var-decl name='to_fw_observation' type-id='451f2e57' mangled-name='to_fw_observation' visibility='default' elf-symbol-id='to_fw_observation'/>
    <var-decl name='to_fw_strategy' type-id='790b8de8' mangled-name='to_fw_strategy' visibility='default' elf-symbol-id='to_fw_strategy'/>
    <function-type size-in-bits='64' id='dd07bfc7'>
      <parameter type-id='bdae5bfb'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='118cc21d'/>
    </function-type>
    <function-type size-in-bits='64' id='403dbc71'>
      <return type-id='80f4b756'/>
    </function-type>
    <function-type size-in-bits='64' id='40b2c106'>
      <parameter type-id='4b34fc84'/>
      <return type-id='80f4b756'/>
    </function-type>
    <function-type size-in-bits='64' id='c1799d40'>
      <parameter type-id='789406b0'/>
      <return type-id='80f4b756'/>
    </function-type>
    <function-type size-in-bits='64' id='42a2d6e9'>
      <parameter type-id='bf45c149'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='80f4b756'/>
    </function-type>
    <function-type size-in-bits='64' id='9535485e'>
      <return type-id='4e912110'/>
    </function-type>
    <function-type size-in-bits='64' id='824fb2e7'>
      <parameter type-id='6d8bf467'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='790b8f4c'/>
    </function-type>
    <function-type size-in-bits='64' id='81b86692'>
      <parameter type-id='a2c1fcbf'/>
      <parameter type-id='320cb1fa'/>
      <parameter type-id='88f6729f'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='3ceae15b'>
      <parameter type-id='118cc21d'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='1d3ac6d5'/>
      <parameter type-id='88f6729f'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='649892a0'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='14b87271'/>
      <parameter type-id='88f6729f'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='80cadb86'>
      <parameter type-id='3a6e26da'/>
      <parameter type-id='a6370261'/>
      <return type-id='3ff5601b'/>
    </function-type>
    <function-type size-in-bits='64' id='c4f83179'>
      <parameter type-id='3a6e26da'/>
      <parameter type-id='07f54c50'/>
      <return type-id='9da381c4'/>
    </function-type>
    <function-type size-in-bits='64' id='afe6c00c'>
      <parameter type-id='de83400d'/>
      <parameter type-id='3a98263e'/>
      <parameter type-id='541daf1b'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='88f6729f'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='c423ad58'>
      <parameter type-id='0470a254'/>
      <parameter type-id='b566c400'/>
      <parameter type-id='118cc21d'/>
      <parameter type-id='ab03b4e1'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='d3a5d689'>
      <parameter type-id='0470a254'/>
      <parameter type-id='b566c400'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='790b8f4c'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7408d286'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='d5f2362b'>
      <parameter type-id='0470a254'/>
      <parameter type-id='b566c400'/>
      <parameter type-id='5bd8ae63'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='6d8bf468'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='795fd8fd'>
      <parameter type-id='0470a254'/>
      <parameter type-id='b566c400'/>
      <parameter type-id='a0f0c2b1'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='63e171df'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='6b1231da'>
      <parameter type-id='0470a254'/>
      <parameter type-id='b566c400'/>
      <parameter type-id='e819e4fe'/>
      <parameter type-id='1bb084a2'/>
      <parameter type-id='cf18c7b2'/>
      <parameter type-id='63e171df'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='2b7cc43a'>
      <parameter type-id='0470a254'/>
      <parameter type-id='b566c400'/>
      <parameter type-id='e819e4fe'/>
      <parameter type-id='1bb084a2'/>
      <parameter type-id='63e171df'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='4ac40360'>
      <parameter type-id='0470a254'/>
      <parameter type-id='b566c400'/>
      <parameter type-id='e819e4fe'/>
      <parameter type-id='1bb084a2'/>
      <parameter type-id='63e171df'/>
      <parameter type-id='78c01427'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='f3a88ed8'>
      <parameter type-id='0470a254'/>
      <parameter type-id='b566c400'/>
      <parameter type-id='e819e4fe'/>
      <parameter type-id='1bb084a2'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='cf18c7b2'/>
      <parameter type-id='63e171df'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='b3be2ee7'>
      <parameter type-id='0470a254'/>
      <parameter type-id='b566c400'/>
      <parameter type-id='e819e4fe'/>
      <parameter type-id='5bd8ae63'/>
      <parameter type-id='63e171df'/>
      <parameter type-id='78c01427'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='96a5b073'>
      <parameter type-id='0470a254'/>
      <parameter type-id='b566c400'/>
      <parameter type-id='e819e4fe'/>
      <parameter type-id='b601c785'/>
      <parameter type-id='63e171df'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='b8e6a049'>
      <parameter type-id='b566c3ff'/>
      <return type-id='3ff5601b'/>
    </function-type>
    <function-type size-in-bits='64' id='f107060b'>
      <parameter type-id='b566c3ff'/>
      <parameter type-id='4990cce4'/>
      <parameter type-id='1c4375b0'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='6a9e3306'>
      <parameter type-id='70308584'/>
      <parameter type-id='118cc21d'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='86876b01'/>
      <parameter type-id='88f6729f'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='8c277ed2'>
      <parameter type-id='70308584'/>
      <parameter type-id='118cc21d'/>
      <parameter type-id='5aab5768'/>
      <parameter type-id='88f6729f'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='24a7c8f2'>
      <parameter type-id='70308584'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='1d3ac6d5'/>
      <parameter type-id='88f6729f'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='54a8c256'>
      <parameter type-id='70308584'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='86876b01'/>
      <parameter type-id='88f6729f'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='219940af'>
      <parameter type-id='70308584'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='1d3ac6d5'/>
      <parameter type-id='88f6729f'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='90456942'>
      <parameter type-id='70308584'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='5aab5768'/>
      <parameter type-id='88f6729f'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='9181b552'>
      <parameter type-id='70308584'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='eb039f14'/>
      <parameter type-id='88f6729f'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='ef9fd22f'>
      <parameter type-id='70308584'/>
      <parameter type-id='53117fde'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='3ab5b73f'/>
      <parameter type-id='88f6729f'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='f497142a'>
      <parameter type-id='70308584'/>
      <parameter type-id='53117fde'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='1d3ac6d5'/>
      <parameter type-id='88f6729f'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='73bc66b3'>
      <parameter type-id='70308584'/>
      <parameter type-id='53117fde'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='5aab5768'/>
      <parameter type-id='1d3ac6d5'/>
      <parameter type-id='88f6729f'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='ce5d4954'>
      <parameter type-id='bf45c149'/>
      <parameter type-id='a2c1fcbf'/>
      <parameter type-id='541daf1b'/>
      <parameter type-id='38d008a3'/>
      <parameter type-id='88f6729f'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='e0132474'>
      <parameter type-id='bf45c149'/>
      <parameter type-id='13956559'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='cb75591c'/>
      <parameter type-id='88f6729f'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='019a4213'>
      <parameter type-id='bf45c149'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='1d3ac6d5'/>
      <parameter type-id='88f6729f'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='6a2730f7'>
      <parameter type-id='bf45c149'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='33538177'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='1d3ac6d5'/>
      <parameter type-id='88f6729f'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='0ab8ef2e'>
      <parameter type-id='bf45c149'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='88f6729f'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='94a28bcf'>
      <parameter type-id='bf45c149'/>
      <parameter type-id='53117fde'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='1d3ac6d5'/>
      <parameter type-id='1d3ac6d5'/>
      <parameter type-id='88f6729f'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='be58a4ae'>
      <parameter type-id='bf45c149'/>
      <parameter type-id='53117fde'/>
      <parameter type-id='541daf1b'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='88f6729f'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='57551d9f'>
      <parameter type-id='bf45c149'/>
      <parameter type-id='1d3ac6d5'/>
      <parameter type-id='88f6729f'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='d562ae1a'>
      <parameter type-id='bf45c149'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='1d3ac6d5'/>
      <parameter type-id='88f6729f'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='712853a1'>
      <parameter type-id='cf18c7b1'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='65ec4145'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='9f728b40'>
      <parameter type-id='cf18c7b1'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='55e3a4c4'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='8afce20b'>
      <parameter type-id='cf18c7b1'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='55e3a4c4'/>
      <parameter type-id='e37ce48f'/>
      <parameter type-id='9aa04798'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='bc8bbeae'>
      <parameter type-id='42f0fbee'/>
      <parameter type-id='1d3ac6d5'/>
      <parameter type-id='88f6729f'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='f952bcbd'>
      <parameter type-id='42f0fbee'/>
      <parameter type-id='5aab5768'/>
      <parameter type-id='88f6729f'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='348b712b'>
      <parameter type-id='80fcb139'/>
      <parameter type-id='1d3ac6d5'/>
      <parameter type-id='88f6729f'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='8d706c54'>
      <parameter type-id='53117fde'/>
      <parameter type-id='1d3ac6d5'/>
      <parameter type-id='88f6729f'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='33c0da5b'>
      <parameter type-id='aa94869b'/>
      <parameter type-id='f3989c11'/>
      <parameter type-id='78c01427'/>
      <parameter type-id='88f6729f'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='d47559f0'>
      <parameter type-id='e34e2a74'/>
      <parameter type-id='d0b7e36c'/>
      <parameter type-id='9529881c'/>
      <parameter type-id='88f6729f'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='6120a89c'>
      <parameter type-id='e34e2a74'/>
      <parameter type-id='13956559'/>
      <parameter type-id='ef8892e4'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='fc84bffe'/>
      <parameter type-id='fc84bffe'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='88f6729f'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='192c7bd0'>
      <parameter type-id='e34e2a74'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='88f6729f'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='90233a35'>
      <parameter type-id='e34e2a74'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='88f6729f'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='4d563677'>
      <parameter type-id='e34e2a74'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='65ec4145'/>
      <parameter type-id='88f6729f'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='751a4f4f'>
      <parameter type-id='e34e2a74'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='1f526493'/>
      <parameter type-id='65ec4145'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='88f6729f'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='b359d58f'>
      <parameter type-id='e34e2a74'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='ef8892e4'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='fc84bffe'/>
      <parameter type-id='88f6729f'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='d12d2a16'>
      <parameter type-id='e34e2a74'/>
      <parameter type-id='88f6729f'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='c5d1dcfe'>
      <parameter type-id='e34e2a74'/>
      <parameter type-id='86876b01'/>
      <parameter type-id='88f6729f'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='42786ded'>
      <parameter type-id='e34e2a74'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='1f526493'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='88f6729f'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='51cafb3d'>
      <parameter type-id='abef4e41'/>
      <parameter type-id='4e91210f'/>
      <parameter type-id='88f6729f'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='9ab16a73'>
      <parameter type-id='8616af0f'/>
      <parameter type-id='118cc21d'/>
      <parameter type-id='118cc21d'/>
      <parameter type-id='88f6729f'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='500220d2'>
      <parameter type-id='8616af0f'/>
      <parameter type-id='83510f42'/>
      <parameter type-id='88f6729f'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='801ea23a'>
      <parameter type-id='8616af0f'/>
      <parameter type-id='65ec4145'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='aec0e86e'/>
      <parameter type-id='88f6729f'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='cdc6fd94'>
      <parameter type-id='8616af0f'/>
      <parameter type-id='aec0e86e'/>
      <parameter type-id='88f6729f'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='da790c34'>
      <parameter type-id='55a2a136'/>
      <parameter type-id='1d3ac6d5'/>
      <parameter type-id='88f6729f'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='0d03a111'>
      <parameter type-id='55a2a136'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='88f6729f'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='a67133c8'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='320cb1fa'/>
      <parameter type-id='88f6729f'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='fec2782a'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='80f4b756'/>
      <return type-id='3ff5601b'/>
    </function-type>
    <function-type size-in-bits='64' id='2cdb455c'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='3ff5601b'/>
    </function-type>
    <function-type size-in-bits='64' id='2d722dce'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b566c400'/>
      <parameter type-id='3a6e26db'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='a670f7ad'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b566c400'/>
      <parameter type-id='6ca7e66d'/>
      <parameter type-id='cf18c7b2'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='ba550db8'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b566c400'/>
      <parameter type-id='6ca7e66d'/>
      <parameter type-id='790b8f4c'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='9abe2b54'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b566c400'/>
      <parameter type-id='dfcbc55c'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='f8b67d08'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b566c400'/>
      <parameter type-id='a0f0c2b1'/>
      <parameter type-id='16a36e28'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='849efcc1'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b566c400'/>
      <parameter type-id='07f8f277'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='79646372'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b566c400'/>
      <parameter type-id='1f6ac5aa'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='af479666'/>
    </function-type>
    <function-type size-in-bits='64' id='ae2eaa42'>
      <return type-id='8f92235e'/>
    </function-type>
    <function-type size-in-bits='64' id='e1945393'>
      <parameter type-id='3a6e26da'/>
      <return type-id='b59d7dce'/>
    </function-type>
    <function-type size-in-bits='64' id='cb90d125'>
      <parameter type-id='4b34fc84'/>
      <return type-id='b59d7dce'/>
    </function-type>
    <function-type size-in-bits='64' id='34e056f0'>
      <parameter type-id='20495743'/>
      <return type-id='b59d7dce'/>
    </function-type>
    <function-type size-in-bits='64' id='120213f6'>
      <parameter type-id='0470a254'/>
      <parameter type-id='e819e4fe'/>
      <parameter type-id='5bd8ae63'/>
      <return type-id='b59d7dce'/>
    </function-type>
    <function-type size-in-bits='64' id='8a8dea96'>
      <parameter type-id='bf45c149'/>
      <return type-id='b59d7dce'/>
    </function-type>
    <function-type size-in-bits='64' id='0543cc8c'>
      <parameter type-id='e2d297c9'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a0eb0f08'/>
      <return type-id='9c313c2d'/>
    </function-type>
    <function-type size-in-bits='64' id='281f641b'>
      <parameter type-id='53117fde'/>
      <return type-id='b59d7dce'/>
    </function-type>
    <function-type size-in-bits='64' id='e94b87a0'>
      <parameter type-id='bdae5bfb'/>
      <return type-id='b59d7dce'/>
    </function-type>
    <function-type size-in-bits='64' id='43e580fe'>
      <parameter type-id='bdae5bfb'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='9c313c2d'/>
    </function-type>
    <function-type size-in-bits='64' id='554d9c79'>
      <parameter type-id='b566c3ff'/>
      <parameter type-id='80f4b756'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='4d3d7af2'>
      <parameter type-id='b566c3ff'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='2b454a77'>
      <parameter type-id='b566c3ff'/>
      <parameter type-id='a0eb0f08'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='bfc9542d'>
      <parameter type-id='b566c3ff'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='76794904'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='49d8f317'>
      <parameter type-id='6d8bf467'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='80f4b756'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='f84a2b30'>
      <parameter type-id='6d8bf467'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='d3bb24e3'>
      <parameter type-id='e2d297c9'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='7408d286'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='233c2ec8'>
      <parameter type-id='aa94869b'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='b9247adb'>
      <parameter type-id='74c863de'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='108d3546'>
      <parameter type-id='9232f6dd'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='01b5a12d'>
      <parameter type-id='e34e2a74'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='28eb0256'>
      <parameter type-id='abef4e41'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='12947180'>
      <parameter type-id='278da26f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='681f9303'>
      <parameter type-id='34558bd2'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='d47edfc8'>
      <parameter type-id='8616af0f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='e20ce127'>
      <parameter type-id='55a2a136'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='bb74777a'>
      <parameter type-id='d6060db1'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='39f34ae9'>
      <parameter type-id='7591f2b0'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='c5c76c9c'>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='3ff80bfd'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='118cc21d'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='140f771e'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='118cc21d'/>
      <parameter type-id='2d3ac39e'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='7cca9422'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='5d321733'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='609191f2'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='65c9a2a8'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='d27d896d'>
      <parameter type-id='0470a253'/>
      <parameter type-id='80f4b756'/>
      <return type-id='eaa32e2f'/>
    </function-type>
  </abi-instr>
</abi-corpus>
