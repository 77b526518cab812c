package rigbay.core.install;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Version;
import rigbay.api.PluginStatus;

/**
 * Decides the next step by which the framework comes into line with the plugin folder. It is pure,
 * and takes no account of how the folder came to be as it is, so a first look gives what a long
 * watch does.
 *
 * @param states of the jars that are not idle
 * @param container the bundles that did not come from the folder
 * @param present the ids of all installed bundles
 * @param circumstances changes whenever a bundle or a file comes or goes
 */
record InstallPlan(
    List<PluginFile> files,
    Map<PluginJar, JarState> states,
    List<ContainerBundle> container,
    Set<Long> present,
    long circumstances) {

  /**
   * A bundle of the container's.
   *
   * @param admitted whether it may serve
   * @param copies the jars that have exactly its files
   */
  record ContainerBundle(
      String name, Version version, boolean plugin, boolean admitted, Set<PluginJar> copies) {}

  sealed interface Step {}

  record Mark(PluginJar jar, JarState state) implements Step {}

  /** Installs and checks a jar. With its file's stamp, a check that hangs is remembered. */
  record CheckJar(PluginJar jar, Optional<String> stamp) implements Step {}

  /** Notes that a file's content works. */
  record Keep(PluginFile file) implements Step {}

  /**
   * Goes back to what a file held before it was overwritten with a version that fails at its work.
   */
  record FallBack(PluginFile file) implements Step {}

  /** The last step: switches to these installed jars, each the highest of its slot that works. */
  record Serve(Map<PluginJar, Path> winners) implements Step {}

  Step next() {
    for (Map.Entry<PluginJar, JarState> jar : states.entrySet()) {
      if (jar.getValue() instanceof JarState.Rejected state && state.isOutdated(circumstances)) {
        return new Mark(jar.getKey(), JarState.IDLE);
      }
    }
    for (PluginFile file : files) {
      if (file.kept() != null
          && states.get(file.kept()) instanceof JarState.Rejected state
          && state.rejection().kind() == Rejection.Kind.AT_WORK) {
        return new FallBack(file);
      }
    }
    for (PluginFile file : exportersFirst(files)) {
      PluginJar jar = file.candidate();
      if (jar != null && !jar.equals(file.kept()) && rejection(jar) == null) {
        Step refusal = refusal(jar, offered());
        // One slow check on a busy machine must not keep out, for good, what has worked before.
        Step check = offered().contains(jar) ? null : bringUp(jar, Optional.of(file.stamp()));
        return refusal != null ? refusal : check != null ? check : new Keep(file);
      }
    }
    Map<PluginJar, Path> winners = new HashMap<>();
    Set<String> won = new HashSet<>();
    for (PluginFile file : exportersFirst(offers())) {
      PluginJar jar = requireNonNull(file.offer());
      if (!won.contains(jar.slot)) {
        boolean wanted = beatsContainer(jar);
        // Even if it is not, a new release may have shipped other content as its version.
        Step step = wanted ? bringUp(jar, Optional.empty()) : refusal(jar, List.of());
        if (step != null) {
          return step;
        } else if (wanted && states.get(jar) instanceof JarState.Installed) {
          winners.put(jar, file.path());
          won.add(jar.slot);
        }
      }
    }
    return new Serve(winners);
  }

  /** Returns the step that settles whether a jar works here, or null if that is settled. */
  @Nullable Step bringUp(PluginJar jar, Optional<String> stamp) {
    if (states.get(jar) instanceof JarState.Installed state && !present.contains(state.bundle())) {
      return reject(
          jar, new Rejection("the container has uninstalled it; touch its file to undo that"));
    } else if (states.get(jar) instanceof JarState.Staged) {
      return new CheckJar(jar, stamp);
    } else if (states.containsKey(jar)) {
      return null;
    }
    Step refusal = refusal(jar, states.keySet());
    return refusal != null || isShipped(jar) ? refusal : new CheckJar(jar, stamp);
  }

  /**
   * Rejects an idle jar that clashes with the container, or is other content of another's version.
   */
  @Nullable Step refusal(PluginJar jar, Collection<PluginJar> others) {
    boolean clash = false;
    for (PluginJar other : others) {
      clash |=
          !other.equals(jar)
              && rejection(other) == null
              && other.isVersion(jar.id().name(), jar.version);
    }
    for (ContainerBundle bundle : container) {
      if (bundle.name().equals(jar.id().name()) && !bundle.plugin() && !states.containsKey(jar)) {
        return reject(jar, JarInspection.neverSwapped());
      }
      clash |= jar.isVersion(bundle.name(), bundle.version()) && !bundle.copies().contains(jar);
    }
    String reason =
        "this version is already installed with other content; give it a higher Bundle-Version";
    return clash && !states.containsKey(jar)
        ? reject(jar, new Rejection(Rejection.Kind.CIRCUMSTANTIAL, reason))
        : null;
  }

  /** Returns whether the container has this very jar. */
  boolean isShipped(PluginJar jar) {
    return container.stream().anyMatch(bundle -> bundle.copies().contains(jar));
  }

  boolean beatsContainer(PluginJar jar) {
    return container.stream()
        .noneMatch(
            bundle ->
                bundle.admitted()
                    && bundle.name().equals(jar.id().name())
                    && bundle.version().compareTo(jar.version) >= 0);
  }

  /** Returns the files that stand for versions that may serve, the highest first. */
  List<PluginFile> offers() {
    return files.stream()
        .filter(file -> file.offer() != null)
        .sorted(comparing((PluginFile file) -> requireNonNull(file.offer()).version).reversed())
        .toList();
  }

  List<PluginJar> offered() {
    return offers().stream().map(file -> requireNonNull(file.offer())).toList();
  }

  @Nullable Rejection rejection(PluginJar jar) {
    return states.get(jar) instanceof JarState.Rejected state ? state.rejection() : jar.flaw;
  }

  @Nullable Rejection rejection(PluginFile file) {
    return file.refusal() != null || file.content() == null
        ? file.refusal()
        : rejection(file.content());
  }

  List<PluginStatus> rejected() {
    List<PluginStatus> rejected = new ArrayList<>();
    for (PluginFile file : files) {
      Rejection own = rejection(file);
      if (own != null) {
        rejected.add(own.of(file.id(), file.path()));
      }
      PluginJar survivor = file.survivor();
      if (survivor != null && states.get(survivor) instanceof JarState.Rejected state) {
        rejected.add(state.rejection().of(survivor.id(), file.path()));
      }
    }
    return rejected;
  }

  /** Returns the jars that are not in the framework, and from which another could import. */
  List<PluginJar> importable(List<PluginJar> delivered) {
    return Stream.concat(
            delivered.stream(),
            files.stream()
                .flatMap(file -> Stream.of(file.candidate(), file.offer()))
                .filter(Objects::nonNull))
        .filter(jar -> jar.exports && !isShipped(jar))
        .filter(
            jar ->
                states.get(jar) instanceof JarState.Rejected state
                    ? state.rejection().kind() == Rejection.Kind.CIRCUMSTANTIAL
                    : !states.containsKey(jar) && refusal(jar, states.keySet()) == null)
        .distinct()
        .toList();
  }

  /** A plugin is then wired to the highest version that fits, in whatever order the files came. */
  private List<PluginFile> exportersFirst(List<PluginFile> unsorted) {
    Set<String> exporters =
        files.stream()
            .flatMap(file -> Stream.of(file.candidate(), file.offer()))
            .filter(jar -> jar != null && jar.exports)
            .map(jar -> requireNonNull(jar).id().name())
            .collect(toSet());
    return unsorted.stream()
        .sorted(
            comparing(
                file ->
                    !exporters.contains(
                        Optional.ofNullable(file.offer())
                            .map(PluginJar::id)
                            .orElse(file.id())
                            .name())))
        .toList();
  }

  private Step reject(PluginJar jar, Rejection rejection) {
    return new Mark(jar, new JarState.Rejected(rejection, circumstances));
  }
}
