# Must remain compatible with both Python 2.7 and Python 3.
import sys

import probe_extension

if probe_extension.get_header_version() != tuple(sys.version_info[:2]):
    sys.exit("error: the headers are those of Python %d.%d" % probe_extension.get_header_version())
print("version=%d.%d.%d" % tuple(sys.version_info[:3]))
print("value=%d" % probe_extension.multiply(6, 7))
