# Written by toolfit: the project declares no dependency on its generated headers, so a parallel
# build can fail. Every target depends on the targets in this list.
list(APPEND external_project_dependencies pre_build)
