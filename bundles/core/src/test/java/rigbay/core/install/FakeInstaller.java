package rigbay.core.install;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import rigbay.api.PluginId;

/** Carries out the steps of a plan as {@link InstallSteps} does, with no framework and no disk. */
final class FakeInstaller {
  private static final int MOST_STEPS = 1000;

  final List<PluginFile> files = new ArrayList<>();
  final List<InstallPlan.ContainerBundle> container = new ArrayList<>();
  final Map<PluginJar, JarState> states = new HashMap<>();
  final Set<Long> present = new HashSet<>();
  final List<InstallPlan.CheckJar> checks = new ArrayList<>();

  /** The jars whose checks fail, and how. */
  final Map<PluginJar, Rejection.Kind> failing = new HashMap<>();

  /** The jars that resolve only while another is installed. */
  final Map<PluginJar, PluginJar> needs = new HashMap<>();

  long circumstances;

  /** Returns content that differs from all other. */
  static PluginJar jar(String name, String version) {
    return new PluginJar(
        name + version, Path.of("copy"), new PluginId(name, version), null, name, false);
  }

  /** Adds a file that has never been checked. */
  void drop(String name, PluginJar content) {
    add(name, content, null);
  }

  /** Adds a file that held {@code kept} when it last passed. */
  void add(String name, PluginJar content, PluginJar kept) {
    files.add(new PluginFile(Path.of(name), "stamp of " + name, 0, content, null, kept));
  }

  InstallPlan plan() {
    return new InstallPlan(
        List.copyOf(files), Map.copyOf(states), container, present, circumstances);
  }

  /** Takes steps up to the last, and returns its winners. */
  Map<PluginJar, Path> settle() {
    for (int i = 0; i < MOST_STEPS; i++) {
      InstallPlan.Step step = plan().next();
      if (step instanceof InstallPlan.Serve serve) {
        return serve.winners();
      }
      take(step);
    }
    throw new AssertionError("the plan does not end: " + plan().next());
  }

  List<PluginJar> checked() {
    return checks.stream().map(InstallPlan.CheckJar::jar).toList();
  }

  /** Returns each rejection as its file, version and reason. */
  List<String> rejected() {
    return plan().rejected().stream()
        .map(it -> it.file().orElseThrow() + " " + it.version() + ": " + it.reason().orElseThrow())
        .toList();
  }

  private void take(InstallPlan.Step step) {
    if (step instanceof InstallPlan.Mark mark) {
      states.put(mark.jar(), mark.state());
      states.remove(mark.jar(), JarState.IDLE);
    } else if (step instanceof InstallPlan.Keep keep) {
      PluginFile file = keep.file();
      files.set(
          files.indexOf(file),
          new PluginFile(file.path(), file.stamp(), 0, file.content(), null, file.content()));
    } else if (step instanceof InstallPlan.FallBack back) {
      PluginFile file = back.file();
      files.set(
          files.indexOf(file),
          new PluginFile(file.path(), file.stamp(), 0, file.content(), null, null));
    } else if (step instanceof InstallPlan.CheckJar check) {
      checks.add(check);
      states.put(check.jar(), check(check.jar()));
    }
  }

  private JarState check(PluginJar jar) {
    if (failing.containsKey(jar)) {
      return new JarState.Rejected(new Rejection(failing.get(jar), "it fails"), circumstances);
    }
    if (needs.containsKey(jar) && !(states.get(needs.get(jar)) instanceof JarState.Installed)) {
      var lack = new Rejection(Rejection.Kind.CIRCUMSTANTIAL, "it lacks a bundle");
      return new JarState.Rejected(lack, circumstances);
    }
    long bundle = ++circumstances;
    present.add(bundle);
    return new JarState.Installed(bundle);
  }
}
