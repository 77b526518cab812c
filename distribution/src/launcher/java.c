/* Turns this process into Rigbay's JVM. */
#include "launcher.h"

#include <langinfo.h>
#include <limits.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define ASCII "ANSI_X3.4-1968"

/* It has another ending once an upgrade has replaced this program, and still names its folder. */
char *own_path(void) {
  char self[PATH_MAX] = "";
  if (readlink("/proc/self/exe", self, sizeof self - 1) < 0) {
    fail("read /proc/self/exe; is /proc mounted?");
  }
  return join(self, "");
}

static char *java_script(void) {
  char *self = own_path();
  for (int level = 0; level < 2; level++) {
    char *slash = strrchr(self, '/');
    *(slash ? slash : self) = '\0';
  }
  return join(self, "/libexec/start-java");
}

/* In an ASCII locale, or one that is not installed, a JVM cannot name a file such as "café.toml". */
static void widen_ascii_locale(void) {
  if (!setlocale(LC_ALL, "") || strcmp(nl_langinfo(CODESET), ASCII) == 0) {
    if (setlocale(LC_ALL, "C.UTF-8")) {
      setenv("LC_ALL", "C.UTF-8", 1);
    } else if (setlocale(LC_ALL, "en_US.UTF-8")) {
      setenv("LC_ALL", "en_US.UTF-8", 1);
    }
  }
}

const char *java_encoding(void) {
  locale_t own = newlocale(LC_ALL_MASK, "", (locale_t) 0);
  const char *name = own ? nl_langinfo_l(CODESET, own) : ASCII;
  return strcmp(name, ASCII) == 0 ? "UTF-8" : name;
}

static size_t length(char **words) {
  size_t count = 0;
  while (words[count]) {
    count++;
  }
  return count;
}

void become_java(char **options, char **arguments) {
  char **java = resize(NULL, (length(options) + length(arguments) + 3) * sizeof *java);
  java[0] = java_script();
  char **next = mempcpy(java + 1, options, length(options) * sizeof *next);
  *next++ = "rigbay.cli.Main";
  memcpy(next, arguments, (length(arguments) + 1) * sizeof *next);
  widen_ascii_locale();
  execv(java[0], java);
  fail(join("run ", java[0]));
}
