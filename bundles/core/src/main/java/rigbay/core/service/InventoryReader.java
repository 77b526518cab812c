package rigbay.core.service;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import rigbay.api.ConfigException;
import rigbay.api.Problem;
import rigbay.core.inventory.InventoryBuilder;
import rigbay.core.ledger.RequesterReader;
import rigbay.core.ledger.StateFolder;
import rigbay.core.model.Hardware;
import rigbay.core.model.Inventory;
import rigbay.core.model.OperatorChoices;
import rigbay.core.model.Requester;
import rigbay.core.model.ServingPlugins;
import rigbay.core.plugin.LatestConfig;
import rigbay.core.plugin.TimedCall;
import rigbay.spi.config.Config;

/** Reads all that an inventory is made from. Only the thread of {@link InventoryKeeper} reads. */
final class InventoryReader {
  private final CoreParts core;
  private final DriverSurvey survey;
  private final StateFolder folder;
  private final LatestConfig configs;
  private final Map<Map<String, String>, Hardware> undisturbed = new HashMap<>();
  private @Nullable Requester lastRequester;
  private volatile @Nullable Config lastGood;

  InventoryReader(CoreParts core, StateFolder folder) {
    this.core = core;
    this.survey = new DriverSurvey(core);
    this.folder = folder;
    this.configs = new LatestConfig(core.plugins(), core.deadlines().plugin());
  }

  /** There is one once an inventory has been made. */
  Config lastGoodConfig() {
    return requireNonNull(lastGood);
  }

  /** Returns whether that is just what the files say. */
  boolean isConfigCurrent() {
    return configs.isCurrent(lastGoodConfig());
  }

  boolean configHasChanged() {
    return configs.hasChanged();
  }

  /**
   * Returns the inventory. After a bad edit it is made from the last good config.
   *
   * @param since drivers whose lists are older are asked again
   * @throws ConfigException if there has been no good config
   */
  Inventory read(Instant since) {
    TimedCall<Config> reading = configs.startReading();
    // A job may end while this process runs on, but no process enters one.
    Requester requester =
        lastRequester == null || lastRequester.lease().isPresent()
            ? RequesterReader.read(folder)
            : lastRequester;
    lastRequester = requester;
    Hardware own = survey(requester.environment(), since);
    List<Problem> problems = new ArrayList<>(core.readiness.problems(core.deadlines().plugin()));
    problems.addAll(own.problems());
    Config config = configs.await(reading, problems);
    InventoryBuilder builder = builder(requester, own, config, since, problems);
    if (!builder.hasMistakes()) {
      lastGood = config;
    } else if (lastGood == null) {
      throw new ConfigException(builder.findings());
    } else {
      problems.addAll(Problem.each(Problem.Kind.CONFIG, builder.findings()));
      problems.add(
          new Problem(
              Problem.Kind.FILE, "the config has mistakes, so the last good one stays in use"));
      builder = builder(requester, own, lastGood, since, problems);
    }
    return builder.build(problems);
  }

  private InventoryBuilder builder(
      Requester requester, Hardware own, Config config, Instant since, List<Problem> problems) {
    ServingPlugins plugins = core.plugins().describe(OperatorChoices.of(config));
    Map<String, String> unmasked = plugins.unmasked(requester.environment());
    Set<String> masks = new TreeSet<>(requester.environment().keySet());
    masks.removeIf(name -> Objects.equals(requester.environment().get(name), unmasked.get(name)));
    boolean forConfig = core.runtime.context().getProperty("rigbay.whole.machine") != null;
    if (forConfig && !masks.isEmpty()) {
      String words = "a config counts the cards of the whole machine; unset %s first";
      problems.add(new Problem(Problem.Kind.CONFIG, words.formatted(String.join(" and ", masks))));
    }
    Hardware whole = masks.isEmpty() ? own : survey(unmasked, since);
    return new InventoryBuilder(requester, own, whole, config, plugins, forConfig);
  }

  /**
   * Trouble that is none of a driver's doing takes away no device that was there before. An old
   * list does not pass for a new one, though, as cards may have come since.
   */
  private Hardware survey(Map<String, String> environment, Instant since) {
    Hardware found = survey.under(environment, since);
    if (!found.isDisturbed()) {
      undisturbed.put(environment, found);
    }
    Hardware last = undisturbed.getOrDefault(environment, found);
    return !last.isDisturbed() && last.time().isBefore(since) ? last.disturbedAs(found) : last;
  }
}
