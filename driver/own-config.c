// SPDX-License-Identifier: GPL-2.0
/* The configuration in configfs through which a perf event asks for the staged image. */
#include <linux/slab.h>
#include <linux/stringhash.h>

#include "etmx.h"

#define OWN_NAME "etmctl"
#define OWN_DESCRIPTION \
	"The filters and triggers that are staged in each trace unit's sysfs files\n"

/*
 * The core will not give a configuration back while any is active, or one was
 * loaded after it, and unloading a module cannot fail. So this is on the heap,
 * with no pointer into the module, and can be left for the next load to find.
 */
struct own_config {
	struct cscfg_config_desc desc;
	struct cscfg_load_owner_info owner;
	char name[sizeof(OWN_NAME)];
	char description[sizeof(OWN_DESCRIPTION)];
};

static struct own_config *own;

/* A configuration's ID is the hash of its name. */
bool etmx_is_own_config(u32 id)
{
	return id == hashlen_hash(hashlen_string(NULL, OWN_NAME));
}

int etmx_own_config_init(void)
{
	struct cscfg_config_desc *list[2] = {};
	int ret;

	if (!etmx_has_configs())
		return 0;
	own = kzalloc(sizeof(*own), GFP_KERNEL);
	if (!own)
		return -ENOMEM;
	*own = (struct own_config){
		.desc = { .name = own->name, .description = own->description },
		.owner = { .type = CSCFG_OWNER_PRELOAD },
		.name = OWN_NAME,
		.description = OWN_DESCRIPTION,
	};

	list[0] = &own->desc;
	ret = cscfg_load_config_sets(list, NULL, &own->owner);
	if (ret) {
		kfree(own);
		own = NULL;
	}
	return ret == -EEXIST ? 0 : ret;
}

void etmx_own_config_exit(void)
{
	if (etmx_has_configs() && own && !cscfg_unload_config_sets(&own->owner))
		kfree(own);
}
