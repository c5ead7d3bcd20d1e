/* SPDX-License-Identifier: GPL-2.0 */
/* Builds a capture's history: from /proc for what is there, then from perf's records. */
#ifndef PROCESS_SIDEBAND_H
#define PROCESS_SIDEBAND_H

#include "generated.h"
#include "locate/unloaded.h"
#include "ring.h"

/* Linux gives no thread an ID this high. */
#define MAX_THREAD_IDS (4 * 1024 * 1024)

struct open_area {
	struct area area;
	struct mapped_file *file;
};

/* A process that was there before the run. It joins the history if it ever runs. */
struct existing_process {
	pid_t pid;
	u64 time;
	u64 cpu_time;
	bool is_in_history;
	/* Of its threads. Its code is copied only when it is admitted. */
	LIST(struct history_entry) entries;
	LIST(struct open_area) areas;
};

struct sideband_cpu {
	/* For every process, since a mark may come from any. Going offline ends its event. */
	struct ring all;
	bool is_open;
	/* For a command and what it starts. It outlasts that, and otherwise repeats @all. */
	struct ring command;
	/* The record just taken from one of the two, until its copy has come in the other. */
	const struct ring *first_copy_in;
	struct perf_event_header last_header;
	u32 last_tid;
	/* For switches of thread, and the last entry that it gave. */
	struct ring switches;
	struct history_entry last_switch;
};

struct sideband {
	struct capture *capture;
	struct mapped_files *files;
	struct generated generated;
	/* NULL unless the kernel is traced. */
	struct loadable_code *kernel_code;
	u64 opened_at;
	/* By number. A ring that was never opened has no page. */
	LIST(struct sideband_cpu) cpus;
	/* Otherwise only capture->threads, and the threads that they start. */
	bool follows_all;
	bool follows_command;
	/* The trace has no thread IDs, so the history must say who had each CPU when. */
	bool wants_switches;
	/* The trace has other processes' threads too, so it matters who has an ID when. */
	bool shares_trace;
	/* A bit for each ID: a followed thread had it last; another has ended with it. */
	u64 *followed;
	u64 *vacated;
	LIST(struct existing_process) existing;
	/* Holds the entries, and the list of threads. */
	struct arena history;
	u64 marks;
	u64 lost;
};

/* sideband.c. Follows @pid and its descendants, or everything if it is 0. */
int sideband_open(struct sideband *sideband, pid_t pid);
/* Takes what has arrived. Returns true if some of it must wait for the next call. */
bool sideband_read(struct sideband *sideband);
/* Brings the capture up to date, before it is written. */
void sideband_settle(struct sideband *sideband);
/* The same, for the last time. */
void sideband_finish(struct sideband *sideband);
/* Sets what every record must end with, opens an event with no count, and explains a failure. */
int sideband_open_event(struct perf_event_attr *attr, pid_t pid, int cpu);
/* Whether @cpu has been offline since its event was opened. It says so once. */
bool sideband_lost_cpu(struct sideband *sideband, unsigned int cpu);
int sideband_open_cpu(struct sideband *sideband, unsigned int cpu);

/* sideband-proc.c: what /proc has of @pid, or of every process if that is 0. */
void sideband_scan(struct sideband *sideband, pid_t pid, u64 time);
/* The same again, for when records may have been missed. */
void sideband_rescan(struct sideband *sideband);
void sideband_add_active(struct sideband *sideband);
/* Before @pid's files can change, because it is leaving them. */
void sideband_add_existing(struct sideband *sideband, pid_t pid);

/* sideband-switches.c */
int switches_open(struct sideband *sideband, unsigned int cpu);
void switches_take(struct sideband *sideband, struct sideband_cpu *cpu,
		   const struct perf_event_header *record);

/* sideband-record.c: what one record adds to the history. */
void sideband_init(struct sideband *sideband, bool follows_all);
u64 record_time(const struct perf_event_header *record);
u32 record_process(const struct perf_event_header *record);
u32 record_thread(const struct perf_event_header *record);
void sideband_take(struct sideband *sideband, const struct perf_event_header *record);
bool sideband_follows(const struct sideband *sideband, u32 tid);
void sideband_follow(struct sideband *sideband, u32 tid);
/* Copies @entry's name. */
void sideband_add(struct sideband *sideband, struct history_entry entry);
void sideband_add_area(struct sideband *sideband, struct history_entry entry,
		       const struct open_area *code);
/* Frees the entries, and every thread but the first, once the journal has them. */
void sideband_forget(struct sideband *sideband);

#endif
