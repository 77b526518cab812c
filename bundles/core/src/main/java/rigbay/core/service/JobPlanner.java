package rigbay.core.service;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import rigbay.api.PluginStatus;
import rigbay.api.Problem;
import rigbay.api.RigbayException;
import rigbay.api.Variable;
import rigbay.core.model.Hardware;
import rigbay.core.model.Inventory;
import rigbay.core.model.OperatorChoices;
import rigbay.core.model.ServingResolver;
import rigbay.core.plugin.PluginLookup;
import rigbay.core.steer.ProfileUse;
import rigbay.core.steer.StaleInventoryException;
import rigbay.core.steer.Steering;
import rigbay.internal.jobs.LicenceDaemons;
import rigbay.os.FullHeap;
import rigbay.spi.DeviceFilter;
import rigbay.spi.TagResolver;

/** Gets from the drivers and the resolvers what {@link Steering} needs for one job. */
record JobPlanner(CoreParts core, Asker asker) {
  private static final String CONFIG = "RIGBAY_CONFIG";
  private static final String INSIDE = "Rigbay, so that a Rigbay inside the job has this ";
  private static final String STATE = "RIGBAY_STATE";

  /**
   * How to start a job.
   *
   * @param daemons programs that keep no lease when they outlive it
   */
  record Plan(
      List<Variable> variables,
      List<String> warnings,
      List<String> daemons,
      Optional<ProfileUse> profile) {}

  Plan plan(LeaseQueue.Grant grant) {
    return FullHeap.excusing(RigbayException.class, () -> planOnce(grant));
  }

  private Plan planOnce(LeaseQueue.Grant grant) {
    Instant start = Instant.now().truncatedTo(ChronoUnit.MILLIS);
    try {
      try {
        return plan(grant, asker.settled(), start, true);
      } catch (StaleInventoryException e) {
        return plan(grant, asker.renewed(), start, false);
      }
    } catch (StaleInventoryException e) {
      throw e.confirmed();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new RigbayException("interrupted while working out the job's variables");
    }
  }

  /** Lists that are no older than {@code start} are fresh. Older ones may do if {@code cached}. */
  private Plan plan(LeaseQueue.Grant grant, Inventory inventory, Instant start, boolean cached)
      throws InterruptedException {
    core.requirePlugins(inventory.config());
    List<ServingResolver> resolvers = resolvers(inventory);
    var steering = new Steering(inventory, resolvers, grant.devices(), grant.inventory());
    if (cached && !steering.isMaskable() && inventory.hardware().time().isBefore(start)) {
      return plan(grant, asker.renewed(), start, false);
    }
    grant.request().profile().ifPresent(steering::follow);
    Hardware seen = Hardware.NONE;
    if (steering.holdsCards()) {
      boolean trusting = cached && steering.namesCardsByIdentity();
      seen = asker.survey(steering.maskedEnvironment(), trusting ? Instant.EPOCH : start);
      if (trusting
          && !obeyMasks(steering, seen, inventory, resolvers)
          && seen.time().isBefore(start)) {
        seen = asker.survey(steering.maskedEnvironment(), start);
      }
    }
    List<Variable> variables = steering.variables(seen, grant.locks().id(), grant.locks().origin());
    addConfig(variables, inventory.requester().inherited());
    addState(variables, inventory.requester().inherited());
    List<String> warnings = warnings(steering.losses(), inventory.hardware());
    steering.profileUse().ifPresent(use -> warnings.addAll(use.warnings()));
    return new Plan(
        List.copyOf(variables),
        List.copyOf(warnings),
        LicenceDaemons.of(inventory.config()),
        steering.profileUse());
  }

  /**
   * A driver that happened to list only the job's cards may ignore masks all the same. This is
   * found out even when the lists are fresh, which spares the next job the probe.
   */
  private boolean obeyMasks(
      Steering steering, Hardware seen, Inventory inventory, List<ServingResolver> resolvers) {
    if (steering.showsOthers(seen) || steering.hasCardsToDrop()) {
      return !steering.showsOthers(seen);
    }
    var holdingNothing = new Steering(inventory, resolvers, List.of(), inventory);
    return steering.showsNone(asker.survey(holdingNothing.maskedEnvironment(), Instant.EPOCH));
  }

  /** Without the masks of any one of them, the job could land on somebody else's card. */
  private List<ServingResolver> resolvers(Inventory inventory) {
    List<String> failures = new ArrayList<>();
    PluginLookup plugins = core.plugins();
    List<ServingResolver> resolvers =
        plugins.resolvers(OperatorChoices.of(inventory.config()), failures);
    Stream.of(TagResolver.class, DeviceFilter.class)
        .flatMap(kind -> plugins.stopped(kind).stream())
        .distinct()
        .forEach(
            id -> failures.add(id + " is stopped; start it, or remove it to do without its tags"));
    if (!failures.isEmpty()) {
      throw Steering.failure(String.join("; ", failures));
    }
    return resolvers;
  }

  private List<String> warnings(List<String> losses, Hardware hardware) {
    List<String> warnings = new ArrayList<>(losses);
    // Most machines have a driver with no card, which is worth a word only if it explains a loss.
    warnings.addAll(losses.isEmpty() ? hardware.failures() : Problem.messages(hardware.problems()));
    for (PluginStatus rejected : core.registry.rejected()) {
      if (core.registry.active().named(rejected.name()) == null) {
        warnings.add(
            "the job starts without %s, which is rejected: %s"
                .formatted(rejected.name(), rejected.reason().orElse("")));
      }
    }
    warnings.addAll(core.folderProblems.get());
    return warnings;
  }

  /**
   * In another folder, a Rigbay inside the job would know nothing of its lease, or of any other.
   */
  private void addState(List<Variable> variables, Map<String, String> inherited) {
    Optional<String> path =
        core.settings.get("rigbay.state").map(File::new).map(File::getAbsolutePath);
    if (path.isPresent() && !path.get().equals(inherited.get(STATE))) {
      variables.add(new Variable(STATE, path, INSIDE + "state folder"));
    }
  }

  /** A job does not inherit a property that chose the config's files. */
  private void addConfig(List<Variable> variables, Map<String, String> inherited) {
    String chosen = core.settings.get("rigbay.config").orElse("");
    List<File> files =
        Stream.of(chosen.split(File.pathSeparator, -1))
            .filter(name -> !name.isEmpty())
            .map(File::new)
            .toList();
    if (!chosen.isEmpty()
        && !chosen.equals(inherited.get(CONFIG))
        && files.stream().allMatch(File::isFile)) {
      String paths = files.stream().map(File::getAbsolutePath).collect(joining(File.pathSeparator));
      variables.add(new Variable(CONFIG, Optional.of(paths), INSIDE + "config"));
    }
  }
}
