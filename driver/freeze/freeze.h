/* SPDX-License-Identifier: GPL-2.0 */
/* The flight recorder: silencing every unit at a crash, a place in the code, or a slow call. */
#ifndef ETMX_FREEZE_H
#define ETMX_FREEZE_H

#include <linux/types.h>

#include <asm/ptrace.h>

struct task_struct;

/* A function may have many exits, so those are counted apart from the causes of a hit. */
#define ETMX_MAX_CAUSES	 16
#define ETMX_MAX_WATCHES 64

enum etmx_watch_kind {
	ETMX_WATCH_CRASH,
	ETMX_WATCH_DATA_ABORT,
	ETMX_WATCH_KERNEL,
	ETMX_WATCH_USER,
	ETMX_WATCH_PANIC,
	ETMX_WATCH_MARK,
};

/* What it means to reach a place in the code. */
enum etmx_place_role {
	ETMX_PLACE_FREEZES,
	ETMX_PLACE_BEGINS_CALL,
	ETMX_PLACE_ENDS_CALL,
};

/**
 * struct etmx_watch - one thing to freeze on
 * @kind:	what sort of thing
 * @pid:	in the writer's namespace; 0 for any task
 * @address:	in the kernel, or an offset in @path; for a panic, a number to know it by
 * @path:	for ETMX_WATCH_USER; for a panic, the name of a sink; for a mark, its name
 * @role:	for a place
 * @nth:	for a place or a mark: which time that it comes is the hit; 0 is the first too
 * @limit:	for ETMX_PLACE_BEGINS_CALL: how many nanoseconds a call may take
 */
struct etmx_watch {
	enum etmx_watch_kind kind;
	pid_t pid;
	unsigned long address;
	const char *path;
	enum etmx_place_role role;
	u64 nth;
	u64 limit;
};

/**
 * struct etmx_cause - what a watch saw
 * @name:	"signal", "oops", "location", "mark", "slow" or "panic"
 * @watch:	its index among those armed
 * @pc:		where the thread was; 0 for a slow call
 * @address:	of a memory fault; otherwise 0
 * @has_address: whether @address is known
 * @signal:	or 0
 * @at_delivery: the signal was seen as it was delivered, so @pc need not have raised it
 * @began:	when a slow call did; otherwise 0
 */
struct etmx_cause {
	const char *name;
	unsigned int watch;
	unsigned long pc;
	unsigned long address;
	bool has_address;
	int signal;
	bool at_delivery;
	u64 began;
};

/**
 * struct etmx_user_state - the user side of a thread
 * @is_valid:	false for a kernel thread or a 32-bit program
 * @x:		its general registers, as of its last entry to the kernel
 * @sp:		likewise
 * @pc:		likewise
 * @pac_mask:	the bits of a return address that may hold a signature
 * @stack_size:	how much was copied, from the stack pointer up
 */
struct etmx_user_state {
	bool is_valid;
	u64 x[31];
	u64 sp;
	u64 pc;
	u64 pac_mask;
	size_t stack_size;
};

struct etmx_hit {
	struct etmx_cause cause;
	int cpu;
	pid_t pid;
	pid_t tid;
	/* In the namespace of whoever reads the hit; 0 if the task is outside it. */
	pid_t local_pid;
	pid_t local_tid;
	u64 time;
	struct etmx_user_state user;
};

/* state.c */
int etmx_freeze_arm(const struct etmx_watch *watches, unsigned int count, const char *text);
void etmx_freeze_disarm(void);
ssize_t etmx_freeze_show_watches(char *text);
bool etmx_freeze_read_hit(struct etmx_hit *hit);
ssize_t etmx_freeze_read_stack(char *buffer, loff_t offset, size_t size);
bool etmx_freeze_is_in_oops(void);
bool etmx_freeze_expect_oops(void);
void etmx_freeze_end_oops(void);
void etmx_freeze_hit(const struct etmx_cause *cause);
/* The same for any task, whose registers and stack are not kept. @task is NULL for an idle one. */
void etmx_freeze_hit_by(const struct etmx_cause *cause, struct task_struct *task, int cpu);
bool etmx_is_frozen(void);
void etmx_follow_freeze(void *unused);
void etmx_freeze_set_in_use(int cpu, bool in_use);
void etmx_freeze_perf_run_ended(void);
void etmx_freeze_lapse(void);
void etmx_freeze_stop(void);

/* parse.c. @lines is cut up, and @watches point into it. Returns how many there are. */
int etmx_parse_watches(char *lines, struct etmx_watch watches[ETMX_MAX_WATCHES]);

/* watch.c */
int etmx_insert_watches(const struct etmx_watch *watches, unsigned int count);
void etmx_remove_watches(void);
/* Counts a time that this task has reached it, if it covers the task. */
bool etmx_watch_is_due(unsigned int index);
bool etmx_find_watch(unsigned long kinds, unsigned int *index);

/* crash.c */
int etmx_register_crash_hooks(void);
void etmx_unregister_crash_hooks(void);

/* location.c */
struct kprobe;
/* @kprobe has its place and its pre_handler. */
int etmx_register_kprobe(struct kprobe *kprobe);
int etmx_insert_probe(const struct etmx_watch *watch, unsigned int index);
void etmx_remove_probes(void);

/* mark.c */
int etmx_insert_mark_watch(const struct etmx_watch *watch, unsigned int index);
void etmx_remove_mark_watches(void);

/* slow.c. Stop it once the probes are gone. @sp is the stack pointer at a probe. */
int etmx_start_timing_calls(const struct etmx_watch *entry, unsigned int index);
void etmx_stop_timing_calls(void);
void etmx_begin_call(unsigned long sp);
void etmx_end_call(unsigned long sp);

/* panic.c */
int etmx_insert_panic_watch(const struct etmx_watch *watch);
void etmx_remove_panic_watches(void);
/* If this task goes on to panic, @oops is the cause. */
void etmx_note_oops(const struct etmx_cause *oops);

/* cpu-arm64.c or cpu-arm.c */
#define ETMX_INSTRUCTION_ALIGNMENT (IS_ENABLED(CONFIG_ARM) ? 2 : 4)
#define ETMX_MAX_STACK_SIZE	   (256 * 1024UL)

/* What the CPU's last exception was, and its address. */
struct etmx_syndrome {
	unsigned long status;
	unsigned long address;
};

struct die_args;

unsigned long etmx_first_argument(const struct pt_regs *regs);
bool etmx_is_in_syscall(const struct pt_regs *regs);
struct etmx_syndrome etmx_read_syndrome(void);
bool etmx_is_memory_fault(const struct die_args *oops);
/* Gives @cause the address in @syndrome, if that is still the one of @oops. */
void etmx_find_fault_address(const struct die_args *oops, const struct etmx_syndrome *syndrome,
			     struct etmx_cause *cause);
/* From any context. @stack has room for ETMX_MAX_STACK_SIZE bytes. */
void etmx_save_user_state(struct etmx_user_state *state, char *stack);

/* files.c */
void etmx_freeze_notify(void);
int etmx_freeze_init(void);
void etmx_freeze_exit(void);

#endif
