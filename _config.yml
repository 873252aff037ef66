title: Probabilistic Machine Learning, Derived and Checked
author: the mlcore authors
copyright: "2027"
only_build_toc_files: true
exclude_patterns: [".*", _build, build, mlcore, tests, benchmarks, tools, my-notebooks, assignments]

repository:
  # Set this to the GitHub repository, and the pages gain Binder and Colab buttons.
  url: ""

execute:
  execute_notebooks: cache
  timeout: 300
  stderr_output: error
  show_tb: true
  raise_on_error: true

parse:
  myst_enable_extensions: [colon_fence, dollarmath, deflist]

html:
  use_multitoc_numbering: false

latex:
  use_jupyterbook_latex: false

sphinx:
  local_extensions:
    bookext: book/_ext
    page_calls: book/_ext
  config:
    # Listed in full to leave out sphinx_thebe, which loads a script from another site.
    extensions:
      - sphinx_copybutton
      - myst_nb
      - jupyter_book
      - sphinx_comments
      - sphinx_external_toc
      - sphinx_design
      - sphinx_book_theme
      - sphinx.ext.autodoc
      - sphinx.ext.napoleon
      - sphinx.ext.viewcode
      - sphinx.ext.mathjax
      - sphinx-mathjax-offline
      - sphinx_proof
      - sphinx_exercise
      - bookext
      - page_calls
    language: en
    html_static_path: [book/_static]
    html_css_files: [book.css]
    html_js_files: [book.js, page.js, previews.js]
    html_theme_options:
      # Otherwise the search bar is doubled and the menu does not open on a phone.
      navbar_persistent: []
      max_navbar_depth: 1
      search_bar_text: Search this book...
      extra_footer: The text is licensed under CC BY-NC 4.0 and the code under the MIT licence.
    html_context: { default_mode: auto }
    myst_heading_anchors: 3
    nb_merge_streams: true
    nb_render_markdown_format: myst
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    proof_minimal_theme: true
    # One sequence of numbers for all kinds of result.
    prf_realtyp_to_countertyp: { proposition: theorem, lemma: theorem, corollary: theorem, definition: theorem }
    autodoc_typehints: none
    autodoc_member_order: bysource
    add_module_names: false
    toc_object_entries_show_parents: hide
    napoleon_custom_sections: [[Attributes, params_style]]
    napoleon_use_rtype: false
    napoleon_google_docstring: false
    # Types in docstrings are prose ("array-like of shape (N, D)"), not links.
    nitpick_ignore_regex: [["py:(class|obj|exc)", "(?!mlcore\\.).*"]]
