/*
 * bin/rigbay. It asks a Java server: the user's running `rigbay serve` if that will answer, or else
 * a JVM of its own. For `run` there are these processes:
 *
 *   rigbay          stands in for the job towards the caller (launch.c, relay.c)
 *   |- the JVM      only if no service answers; it is gone before the job begins
 *   `- keeper       holds the lease until the job's last process has gone (keeper.c)
 *      `- job       is forked before anything is touched, and so has the caller's own arguments,
 *                   environment, descriptors and limits, and its pid from the start (job.c)
 *
 * All but the server keep copies of the locks, so that the lease survives the death of any two.
 *
 * All speak over stream sockets in fields, each KEY or KEY=VALUE with a NUL after it. A descriptor
 * comes no later than the field that it belongs to. docs/architecture.md lists the fields.
 */
#ifndef LAUNCHER_H
#define LAUNCHER_H

#define _GNU_SOURCE
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

enum { FAILED = 70, TRY_AGAIN = 75, OUT_OF_TIME = 124, CANNOT_EXECUTE = 126, NOT_FOUND = 127 };
enum { SIGNALLED = 128 };

/* A job's end is its wait status, with one of these if Rigbay has brought it about. */
enum { TIMED_OUT = 1 << 16, DRAINED = 1 << 17 };

struct list {
  int *items;
  size_t count;
};

/* Fields, one after the other. */
struct fields {
  char *bytes;
  size_t size, room;
};

/* What has come through a socket, and is yet to be read. */
struct inbox {
  int channel;
  struct fields unread;
  size_t next, searched, descriptors_taken;
  struct list descriptors;
  const char *trouble; /* why no further field has come */
};

struct plan {
  struct fields steps; /* all but the locks */
  char **command;
  size_t insert_at; /* how many of its words stand before those that the steps add */
  enum { HOLD, KILL, IGNORE } leftovers;
  char **exempt; /* programs that never count as leftovers */
  size_t exempt_count;
  struct list strangers; /* children that the relay had before it was Rigbay */
  bool deletes_storage;  /* only on the word of its own JVM */
  long long deadline;    /* by now_ms, or zero */
  struct list locks;
  struct list cpus; /* empty unless the job is to be bound */
};

/* A place in the machine's queue, which outlasts the server that gave it. */
struct place {
  long long ticket, since;
  long long ahead; /* how many of the same service wait before it */
  int seat; /* keeps others from passing for a moment, or -1 */
};

struct answer {
  enum { NONE, EXITED, PLANNED } kind;
  int status;
  char *lack; /* why there is none */
  bool has_printed, has_lost_output;
};

/* What the keeper tells the relay. */
struct report {
  enum { FORKED, HOLDING, ENDED, RELEASING, STAYING } event;
  int value; /* the job's pid, or its end */
};

/* system.c */
_Noreturn void fail(const char *what);
void *resize(void *block, size_t size);
char *join(const char *first, const char *second);
char *join_number(const char *text, int number);
void append(struct list *list, int item);
bool contains(const struct list *list, int item);
struct list numbers_in(const char *folder);
void close_all_but(const struct list *kept);
void leave_caller(const struct list *kept);
void occupy_closed_streams(void);
sigset_t block_signals(void);
long long now_ms(void);
const char *after(const char *prefix, const char *text);

/* fields.c */
void add_field(struct fields *fields, const char *key, const char *value);
const char *field_after(const struct fields *fields, const char *field);
bool send_fields(int channel, const struct fields *fields, const int *descriptors, size_t count);
const char *receive_field(struct inbox *inbox);
int receive_descriptor(struct inbox *inbox);
void empty_inbox(struct inbox *inbox);
bool read_number(const char *text, long long most, long long *number);

/* service.c */
int reach_service(char **lack);
bool send_request(int service, char **arguments);
void send_crew(int service, pid_t keeper, pid_t job);

/* answer.c */
struct answer receive_answer(int channel, char **arguments, struct plan *plan, struct place *place);
void leave_place(struct place *place);
int status_of(const struct answer *answer);

/* query.c */
void query_service(char **arguments);

/* java.c */
char *own_path(void);
_Noreturn void become_java(char **options, char **arguments);
/* Returns the encoding in which that JVM would read its arguments. */
const char *java_encoding(void);

/* plan.c */
bool add_step(struct plan *plan, const char *step, char **arguments, struct inbox *inbox);
bool send_plan(int channel, const struct plan *plan);
bool receive_plan(int channel, char **arguments, struct plan *plan);
void discard_plan(struct plan *plan);
int ms_left(const struct plan *plan);

/* locks.c */
void bequeath_locks(const struct list *locks);
void record_end(const struct list *locks);
void unlock(const struct list *locks);

/* outcome.c */
int exit_status(int end);
int note_end(const struct list *locks, int end);
void record_outcome(const struct list *locks, int end);

/* job.c */
_Noreturn void become_job(const struct plan *plan);

/* processes.c */
struct list children(void);
bool any_child_counts(const struct plan *plan);
void update_family(const struct plan *plan, struct list *family);

/* leftovers.c */
int end_overdue_job(pid_t job, const struct plan *plan);
bool leftovers_keep_lease(const struct plan *plan);
void outlast_leftovers(const struct plan *plan);
void follow_leftovers(const struct plan *plan);

/* storage.c */
void delete_storage(const struct plan *plan);

/* keeper.c */
bool receive_report(int channel, struct report *report);
_Noreturn void keep(int channel, int job_channel, char **arguments, const sigset_t *callers_mask,
                    sighandler_t on_child);

/* relay.c */
_Noreturn void relay(int channel, pid_t keeper, pid_t job, const struct plan *plan);

/* launch.c */
_Noreturn void launch(char **arguments);

#endif
