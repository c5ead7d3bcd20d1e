# SPDX-License-Identifier: GPL-2.0
#
# The virtual board gets the module and its modprobe rule as a user's board does.

ifeq ($(MAKECMDGOALS),guest-root)
guest-root: install-module
install-module: module
endif
