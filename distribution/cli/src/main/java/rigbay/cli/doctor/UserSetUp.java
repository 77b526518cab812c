package rigbay.cli.doctor;

import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import rigbay.api.Device;
import rigbay.api.DriverTraits;
import rigbay.internal.files.FileTree;

/** What can make a sound device fail for one user alone. */
record UserSetUp(List<DriverTraits> drivers) {

  private static final long ROOM_FOR_A_COMPILER = 64L << 20;

  /** Takes the user's tuning out of an environment, and returns the names of what it took. */
  List<String> plain(Map<String, String> environment, Path scratch) {
    List<String> tuning = environment.keySet().stream().filter(this::isTuning).sorted().toList();
    tuning.forEach(environment::remove);
    environment.put("TMPDIR", scratch.toString());
    environment.put("XDG_CACHE_HOME", scratch.toString());
    drivers.forEach(
        driver -> driver.caches().forEach(name -> environment.put(name, scratch.toString())));
    environment.put("RIGBAY_PROGRAM_CACHE", "0");
    return tuning;
  }

  /** Returns a handicap of this user's that a child cannot shed, as advice. */
  Optional<String> handicap(Device device, Path scratch) throws IOException {
    return handicap(
        device, scratch, Path.of("/"), node -> Files.isReadable(node) && Files.isWritable(node));
  }

  Optional<String> handicap(Device device, Path scratch, Path root, Predicate<Path> mayOpen)
      throws IOException {
    Optional<String> limit = UserLimits.tight(root);
    if (limit.isPresent()) {
      return limit;
    }
    if (scratch.toFile().getUsableSpace() < ROOM_FOR_A_COMPILER) {
      return Optional.of("the disk of " + scratch.getParent() + " is full; make room there");
    }
    return nodes(device, root).stream()
        .filter(node -> Files.exists(node) && !mayOpen.test(node))
        .findFirst()
        .map(node -> "you may not open " + node + "; join the group that owns it");
  }

  /** Returns the files that a card's driver may need. Which numbered one is whose is not known. */
  private List<Path> nodes(Device device, Path root) {
    if (device.type().equals("cpu")) {
      return List.of();
    }
    Path dev = root.resolve("dev");
    List<Path> nodes = new ArrayList<>();
    names(dev).filter(this::isNode).map(dev::resolve).forEach(nodes::add);
    names(
            device
                .pci()
                .map(pci -> root.resolve("sys/bus/pci/devices").resolve(pci).resolve("drm"))
                .orElse(dev.resolve("dri")))
        .filter(name -> name.startsWith("renderD"))
        .map(dev.resolve("dri")::resolve)
        .forEach(nodes::add);
    return nodes;
  }

  private static Stream<String> names(Path folder) {
    return FileTree.list(folder.toFile()).stream().map(File::getName).sorted();
  }

  /** Tuning is of a driver's compiler, caches or threads, and does not choose its devices. */
  private boolean isTuning(String variable) {
    return drivers.stream().noneMatch(driver -> driver.selectors().contains(variable))
        && (variable.startsWith("MALLOC_")
            || drivers.stream()
                .flatMap(driver -> driver.tuning().stream())
                .anyMatch(variable::startsWith));
  }

  private boolean isNode(String name) {
    return drivers.stream()
        .flatMap(driver -> driver.nodes().stream())
        .anyMatch(
            glob -> FileSystems.getDefault().getPathMatcher("glob:" + glob).matches(Path.of(name)));
  }
}
