package rigbay.cli.serve;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import rigbay.os.Os;

/**
 * Decides whether a client would find what this process does: the same files, cards and settings.
 */
final class ClientComparison {
  private static final List<String> PREFIXES = List.of("RIGBAY_", "OCL_ICD_", "HWLOC_");

  private static final List<String> OTHERS =
      List.of("LD_LIBRARY_PATH", "LD_PRELOAD", "OPENCL_VENDOR_PATH", "TZ");

  /** These change no answer, or are read from each client's own environment. */
  private static final Set<String> FREE =
      Set.of(
          "RIGBAY_CACHE",
          "RIGBAY_LEASE",
          "RIGBAY_DEVICES",
          "RIGBAY_SLURM_GPUS",
          "RIGBAY_SERVICE_SECONDS",
          "RIGBAY_LOG");

  /** Those that hold paths, which may be relative. */
  private static final List<String> PATHS =
      List.of(
          "RIGBAY_CONFIG",
          "RIGBAY_PLUGINS",
          "RIGBAY_STATE",
          "RIGBAY_TOPOLOGY",
          "HWLOC_XMLFILE",
          "LD_LIBRARY_PATH",
          "OCL_ICD_VENDORS",
          "OPENCL_VENDOR_PATH");

  private final Path home;
  private final List<String> configFiles;
  private final List<Object> installation;
  private final Map<String, String> own = Map.copyOf(System.getenv());

  /** Takes the installation as it is now, and the service's own {@code --config} files. */
  ClientComparison(Path home, List<String> configFiles) {
    this.home = home;
    this.configFiles = configFiles;
    this.installation = installation(home.resolve("bin/rigbay"));
  }

  /** Returns how the client differs, if it does in a way that could change an answer. */
  Optional<String> difference(long pid, ClientRequest request, Set<String> settings) {
    Optional<String> separation = Os.CURRENT.separation(pid);
    if (separation.isPresent()) {
      return Optional.of("the command has other " + separation.get());
    }
    if (!installation(Os.CURRENT.program(pid)).equals(installation)) {
      return Optional.of(
          "the command is of another installation, or that has changed; restart the service");
    }
    for (Map.Entry<String, String> node : request.access().entrySet()) {
      var file = new File(node.getKey());
      if (!node.getValue()
          .equals(!file.canRead() ? "shut" : file.canWrite() ? "writes" : "reads")) {
        return Optional.of("only one of the two may open " + node.getKey());
      }
    }
    if (!request.encoding().stream().allMatch(System.getProperty("native.encoding")::equals)) {
      return Optional.of("the command's text is in another encoding");
    }
    Map<String, String> theirs = request.environment();
    if (theirs.containsKey("RIGBAY_LOG")) {
      return Optional.of("RIGBAY_LOG asks for the command's own log");
    }
    for (String name : variables(theirs, settings)) {
      if (!own.getOrDefault(name, "").equals(theirs.getOrDefault(name, ""))) {
        return Optional.of("the command has another " + name);
      }
    }
    return Optional.empty();
  }

  /** Returns why the client's paths might lead to other files than this process's. */
  Optional<String> otherFiles(long pid, List<String> theirConfig) {
    if (!theirConfig.equals(configFiles)) {
      return Optional.of("the command has another --config");
    }
    List<String> paths = new ArrayList<>(configFiles);
    for (String name : PATHS) {
      String value = own.getOrDefault(name, "");
      paths.addAll(value.isEmpty() ? List.of() : List.of(value.split(":", -1)));
    }
    for (String path : paths) {
      if (isPrivate(path)) {
        return Optional.of(path + " is another file in each process");
      } else if (!path.startsWith("/")
          && !stamp(Os.CURRENT.workingFolder(pid)).equals(stamp(Path.of(".")))) {
        return Optional.of(
            "the command is in another folder, where \"" + path + "\" is another file");
      }
    }
    return Optional.empty();
  }

  /** Returns whether a path may go through a process's own descriptors. */
  static boolean isPrivate(String path) {
    return path.startsWith("/proc/") || path.startsWith("/dev/fd/") || path.startsWith("/dev/std");
  }

  private Set<String> variables(Map<String, String> theirs, Set<String> settings) {
    Set<String> names = new TreeSet<>(OTHERS);
    names.addAll(settings);
    for (Map<String, String> environment : List.of(own, theirs)) {
      for (String name : environment.keySet()) {
        for (String prefix : PREFIXES) {
          if (name.startsWith(prefix)) {
            names.add(name);
          }
        }
      }
    }
    if (configFiles.isEmpty() && own.getOrDefault("RIGBAY_CONFIG", "").isEmpty()) {
      names.addAll(List.of("HOME", "XDG_CONFIG_HOME"));
    }
    if (own.getOrDefault("RIGBAY_PLUGINS", "").isEmpty()) {
      names.addAll(List.of("HOME", "XDG_DATA_HOME"));
    }
    names.removeAll(FREE);
    return names;
  }

  private List<Object> installation(Path launcher) {
    return Stream.of(
            launcher, home.resolve("lib"), home.resolve("bundles"), home.resolve("plugins"))
        .map(ClientComparison::stamp)
        .toList();
  }

  private static Object stamp(Path file) {
    try {
      BasicFileAttributes about = Files.readAttributes(file, BasicFileAttributes.class);
      return Arrays.asList(about.fileKey(), about.lastModifiedTime());
    } catch (IOException e) {
      return file;
    }
  }
}
