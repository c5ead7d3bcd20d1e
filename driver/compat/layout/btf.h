/* SPDX-License-Identifier: GPL-2.0 */
/* Looking up types in the BTF that the running kernel publishes. It exports no call for that. */
#ifndef ETMX_LAYOUT_BTF_H
#define ETMX_LAYOUT_BTF_H

#include <linux/types.h>

struct etmx_btf;

/* Of the kernel and the CoreSight core. Fails with -ENOMEM, or else because there is none. */
struct etmx_btf *etmx_btf_open(void);
void etmx_btf_close(struct etmx_btf *btf);

/* These give -ENOENT for what is not there. */
long etmx_btf_struct_size(const struct etmx_btf *btf, const char *type);
/* In bits, and with ETMX_BTF_WIDTH() added for a bit-field. */
long etmx_btf_member_offset(const struct etmx_btf *btf, const char *type, const char *member);
long etmx_btf_enum_value(const struct etmx_btf *btf, const char *type, const char *name);

#define ETMX_BTF_WIDTH(bits) ((bits) << 24)

#endif
