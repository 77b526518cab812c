package rigbay.cli.doctor;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The kernel's limits on this process, under which a JVM may start and a sound driver fail. */
final class UserLimits {
  /** Any limit to memory, as drivers reserve far more than they use; fewer than 1,000 files. */
  private static final Pattern TIGHT =
      Pattern.compile(
          "Max (?:(address space|data size|file size) +\\d+|(open files) +\\d{1,3}) .*");

  private static final Pattern PROCESSES = Pattern.compile("Max processes +(\\d{1,18}) .*");
  private static final Pattern THREADS = Pattern.compile("/(\\d+)");
  private static final Pattern GROUP = Pattern.compile("\\d+:(pids|):/(.*)");
  private static final long ROOM_FOR_THREADS = 256;

  private UserLimits() {}

  /** Returns advice on one that is tight. */
  static Optional<String> tight(Path root) throws IOException {
    for (String line : lines(root.resolve("proc/self/limits"))) {
      var limit = TIGHT.matcher(line);
      if (limit.matches()) {
        String what = limit.group(1) != null ? limit.group(1) : "number of " + limit.group(2);
        return Optional.of("your " + what + " is limited; lift that with ulimit");
      }
      var processes = PROCESSES.matcher(line);
      if (processes.matches()
          && Long.parseLong(processes.group(1)) - threads(root) < ROOM_FOR_THREADS) {
        return Optional.of("your number of processes is limited; lift that with ulimit");
      }
    }
    for (String line : lines(root.resolve("proc/self/cgroup"))) {
      var own = GROUP.matcher(line);
      if (own.matches()) {
        Path top = root.resolve("sys/fs/cgroup").resolve(own.group(1));
        for (Path group = top.resolve(own.group(2));
            group != null && group.startsWith(top);
            group = group.getParent()) {
          if (isNearlyFull(group)) {
            return Optional.of("too few threads are left in " + group + "; raise its pids.max");
          }
        }
      }
    }
    return Optional.empty();
  }

  /** The limit counts all the user's threads, which are at most the machine's. */
  private static long threads(Path root) throws IOException {
    var all = THREADS.matcher(String.join("", lines(root.resolve("proc/loadavg"))));
    return all.find() ? Long.parseLong(all.group(1)) : 0;
  }

  private static boolean isNearlyFull(Path group) throws IOException {
    String most = String.join("", lines(group.resolve("pids.max")));
    String used = String.join("", lines(group.resolve("pids.current")));
    return most.matches("\\d+")
        && used.matches("\\d+")
        && Long.parseLong(most) - Long.parseLong(used) < ROOM_FOR_THREADS;
  }

  private static List<String> lines(Path file) throws IOException {
    return Files.isReadable(file) ? Files.readAllLines(file) : List.of();
  }
}
