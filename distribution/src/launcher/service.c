/* Finds this user's running `rigbay serve`, and tells it what it must know of this process. */
#include "launcher.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

#define INSTALLED_STATE "/var/lib/rigbay"
#define TEMPORARY_STATE "/var/tmp/rigbay"

/* A service that is at work says so every second. */
enum { PATIENCE_SECONDS = 4, MOST_PATIENCE_SECONDS = 86400 };

/* rigbay.os.linux.LinuxListener makes it, in the folder that rigbay.core.ledger.StateFolder finds. */
static char *private_folder(void) {
  const char *state = getenv("RIGBAY_STATE");
  if (!state || !*state) {
    state = access(INSTALLED_STATE, F_OK) == 0 ? INSTALLED_STATE : TEMPORARY_STATE;
  }
  char name[32];
  snprintf(name, sizeof name, "/service-%u", geteuid());
  return join(state, name);
}

static struct timeval patience(void) {
  const char *setting = getenv("RIGBAY_SERVICE_SECONDS");
  long long seconds = PATIENCE_SECONDS;
  if (setting && *setting &&
      (!read_number(setting, MOST_PATIENCE_SECONDS, &seconds) || seconds == 0)) {
    dprintf(STDERR_FILENO, "rigbay: RIGBAY_SERVICE_SECONDS is a whole number from 1 to %d\n",
            MOST_PATIENCE_SECONDS);
    _exit(FAILED);
  }
  return (struct timeval){.tv_sec = seconds};
}

/* Through the descriptor, the folder is the one that was checked, and its path may be long. */
static const char *connect_in(int folder, int service) {
  struct stat about;
  /* Old systems' C libraries have neither fstat nor statx under those names. */
  if (syscall(SYS_fstat, folder, &about) != 0 || about.st_uid != geteuid() ||
      (about.st_mode & 077) != 0) {
    return "is not trusted, as this folder is not the user's alone: ";
  }
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/socket", folder);
  struct timeval limit = patience();
  if (setsockopt(service, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit) != 0 ||
      setsockopt(service, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit) != 0 ||
      connect(service, (struct sockaddr *) &address, sizeof address) != 0) {
    return errno == EAGAIN ? "did not answer in time in " : "is not running in ";
  }
  struct ucred peer;
  socklen_t size = sizeof peer;
  if (getsockopt(service, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0 || peer.uid != geteuid()) {
    return "is not trusted, as it is another user who listens in ";
  }
  return NULL;
}

/* Returns a socket, or else -1 and words to follow "the service". */
int reach_service(char **lack) {
  char *path = private_folder();
  int folder = open(path, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  int service = folder < 0 ? -1 : socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const char *reason = service < 0 ? "is not running in " : connect_in(folder, service);
  close(folder);
  if (reason) {
    *lack = join(reason, path);
    close(service);
  }
  return reason ? -1 : service;
}

/* A control group or a user's groups can keep a card from one process and not from another. */
static void add_device_access(struct fields *request, const char *folder) {
  DIR *entries = opendir(folder);
  for (struct dirent *entry; entries && (entry = readdir(entries));) {
    const char *name = entry->d_name;
    bool terminal = after("tty", name) || after("vcs", name);
    if ((entry->d_type == DT_CHR || entry->d_type == DT_REG || entry->d_type == DT_UNKNOWN) && !terminal) {
      bool reads = faccessat(dirfd(entries), name, R_OK, 0) == 0;
      bool writes = reads && faccessat(dirfd(entries), name, W_OK, 0) == 0;
      add_field(request, writes ? "writes=" : reads ? "reads=" : "shut=", join(folder, name));
    }
  }
  if (entries) {
    closedir(entries);
  }
}

static bool is_ascii(const char *text) {
  while (*text && !(*text & 0x80)) {
    text++;
  }
  return !*text;
}

bool send_request(int service, char **arguments) {
  struct fields request = {0};
  bool ascii = true;
  for (; *arguments; arguments++) {
    add_field(&request, "argument=", *arguments);
    ascii = ascii && is_ascii(*arguments);
  }
  /* Loading a locale takes time. */
  if (!ascii) {
    add_field(&request, "encoding=", java_encoding());
  }
  for (char **variable = environ; *variable; variable++) {
    add_field(&request, "variable=", *variable);
  }
  add_device_access(&request, "/dev/");
  add_device_access(&request, "/dev/dri/");
  add_device_access(&request, "/dev/nvidia-caps/");
  add_field(&request, "end", "");
  bool sent = send_fields(service, &request, NULL, 0);
  free(request.bytes);
  return sent;
}

/* They are zero for a command that starts no job. A service may have answered without them. */
void send_crew(int service, pid_t keeper, pid_t job) {
  struct fields crew = {0};
  add_field(&crew, join_number("keeper=", keeper), "");
  add_field(&crew, join_number("job=", job), "");
  add_field(&crew, "end", "");
  send_fields(service, &crew, NULL, 0);
  free(crew.bytes);
}
