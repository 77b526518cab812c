package rigbay.core.install;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.ServiceReference;
import rigbay.api.Device;
import rigbay.api.RigbayException;
import rigbay.core.context.Claims;
import rigbay.core.model.Hardware;
import rigbay.core.model.LeasableDevice;
import rigbay.core.model.OperatorChoices;
import rigbay.core.model.Outcome;
import rigbay.core.model.ServingPlugins;
import rigbay.core.plugin.ActivePlugins;
import rigbay.core.plugin.CoreRuntime;
import rigbay.core.plugin.Deadlines;
import rigbay.core.plugin.PluginLookup;
import rigbay.core.plugin.PluginRegistry;
import rigbay.core.plugin.PluginRevision;
import rigbay.core.plugin.PluginService;
import rigbay.core.plugin.TimedCall;
import rigbay.core.plugin.UpdateGrace;
import rigbay.core.probe.ChildProbes;
import rigbay.core.quirk.EndpointFilter;
import rigbay.core.quirk.OwnedRule;
import rigbay.core.quirk.RemedyFinder;
import rigbay.os.Os;
import rigbay.spi.Adjustments;
import rigbay.spi.CallRemedy;
import rigbay.spi.ContextFactory;
import rigbay.spi.DeviceSource;
import rigbay.spi.DeviceType;
import rigbay.spi.Discovery;
import rigbay.spi.TagResolver;
import rigbay.spi.View;
import rigbay.spi.config.ConfigSource;

/** Tries out a version whose services and claims do not count yet. */
public record PluginCheck(
    CoreRuntime runtime,
    PluginLookup plugins,
    ChildProbes probes,
    Survey survey,
    SwapTrial trial,
    Deadlines deadlines) {
  /** Asks the drivers through the sources that serve. */
  public interface Survey {
    /** Returns what a process with this environment would see, by no list from before a time. */
    Hardware under(Map<String, String> environment, Instant since);
  }

  /** A part of the check that runs the plugin's code. */
  private interface Part {
    void run(TimedCall<?> call) throws Exception;
  }

  /**
   * Starts the bundle, activates its components, and has each plugin describe itself. That also
   * spares the first request after a switch the wait for all this.
   */
  void run(PluginRevision revision, SwapTrial.Occasion occasion)
      throws Rejection, InterruptedException {
    List<Object> services = new CopyOnWriteArrayList<>();
    Set<String> remedies = ConcurrentHashMap.newKeySet();
    attempt(
        "activate",
        deadlines.plugin(),
        call -> {
          activate(revision, services, call);
          for (Object service : services) {
            if (service instanceof CallRemedy remedy) {
              remedies.add(Adjustments.remedyName(remedy.name()));
            }
          }
        });
    requireRemedies(revision, remedies);
    for (PluginService<TagResolver> serving : plugins.registry().active().of(TagResolver.class)) {
      if (serving.id().name().equals(revision.id().name())) {
        String mask =
            serving
                .call("describe its tag", deadlines.plugin(), PluginCheck::maskOf)
                .orReport(new ArrayList<>())
                .orElse("");
        attempt("describe itself", deadlines.plugin(), call -> requireMask(mask, services));
      }
    }
    List<Discovery> found = new CopyOnWriteArrayList<>();
    for (Object service : services) {
      if (service instanceof DeviceSource source) {
        attempt(
            "list devices",
            deadlines.source(),
            call -> found.add(requireNonNull(discover(source), "it returned null")));
      }
    }
    // A probe that is broken fails in its child, and shows here only as a problem.
    Optional<String> problem = found.stream().flatMap(each -> each.problems().stream()).findFirst();
    if (problem.isPresent()
        && found.stream().allMatch(each -> each.sightings().isEmpty())
        && servingVersionFindsDevices(revision)) {
      throw new Rejection(
          "it finds none of the devices that the serving version finds: " + problem.get());
    }
    for (Object service : services) {
      if (service instanceof TagResolver resolver) {
        attempt(
            "describe itself",
            deadlines.source().plus(deadlines.plugin()),
            call -> tryOnDevices(resolver, call));
      }
    }
    if (occasion != SwapTrial.Occasion.ROUTINE) {
      List<TagResolver> resolvers =
          services.stream()
              .filter(TagResolver.class::isInstance)
              .map(TagResolver.class::cast)
              .toList();
      Optional<String> objection =
          trial.objection(revision, resolvers, occasion == SwapTrial.Occasion.ASKED);
      if (objection.isPresent()) {
        throw new Rejection(Rejection.Kind.AT_WORK, objection.get());
      }
    }
    plugins.registry().passed(revision);
  }

  /** If the part is given up, its thread is interrupted. */
  private void attempt(String step, Duration deadline, Part part)
      throws Rejection, InterruptedException {
    TimedCall<Optional<Rejection>> call =
        runtime.start(
            "it failed to " + step,
            deadline,
            timed -> {
              try {
                plugins.registry().checkers.add(Thread.currentThread());
                part.run(timed);
                return Optional.empty();
              } catch (Rejection rejection) {
                return Optional.of(rejection);
              } catch (RigbayException e) {
                runtime.log().trace("a plugin failed to " + step, e);
                throw e;
              } finally {
                plugins.registry().checkers.remove(Thread.currentThread());
              }
            });
    Outcome<Optional<Rejection>> outcome;
    try {
      outcome = call.awaitInterruptibly();
    } finally {
      call.interrupt();
    }
    if (outcome instanceof Outcome.Failed<?> failed) {
      throw new Rejection(
          failed.cause() == Outcome.Cause.TIMEOUT ? Rejection.Kind.HANG : Rejection.Kind.FINAL,
          failed.reason());
    } else if (outcome instanceof Outcome.Returned<Optional<Rejection>> done
        && done.value().isPresent()) {
      throw done.value().get();
    }
  }

  /** Another jar may yet bring a remedy. It may come in the same look, and so not serve yet. */
  private void requireRemedies(PluginRevision revision, Set<String> own) throws Rejection {
    List<OwnedRule> rules =
        revision.facts().rules().stream().map(rule -> new OwnedRule(rule, revision, "")).toList();
    if (rules.stream().allMatch(each -> own.containsAll(RemedyFinder.wantedBy(each.rule())))) {
      return;
    }
    PluginRegistry registry = plugins.registry();
    ActivePlugins with = registry.suppose(registry.upcoming(), revision.id().name(), revision);
    Optional<String> lack =
        new RemedyFinder(deadlines.plugin()).missing(rules, with).stream().findFirst();
    if (lack.isPresent()) {
      throw new Rejection(Rejection.Kind.CIRCUMSTANTIAL, lack.get());
    }
  }

  private boolean hasFactory(String name) {
    return plugins.registry().upcoming().of(ContextFactory.class).stream()
        .anyMatch(each -> each.id().name().equals(name));
  }

  private static String maskOf(Object service) {
    return service instanceof TagResolver resolver && !resolver.masks().isEmpty()
        ? resolver.tag()
        : "";
  }

  private static void requireMask(String tag, List<Object> services) throws Rejection {
    if (!tag.isEmpty() && services.stream().map(PluginCheck::maskOf).noneMatch(tag::equals)) {
      throw new Rejection("it has no mask for " + tag + ", which the serving version has");
    }
  }

  private Discovery discover(DeviceSource source) throws Exception {
    return source.discover(
        probes.under(
            Os.CURRENT.environment(), deadlines.probe(), plugins.registry().active().drivers()));
  }

  private boolean servingVersionFindsDevices(PluginRevision revision) {
    return plugins.registry().active().of(DeviceSource.class).stream()
        .filter(serving -> serving.id().name().equals(revision.id().name()))
        .flatMap(
            serving ->
                serving
                    .call("list devices", deadlines.source(), this::discover)
                    .orReport(new ArrayList<>())
                    .stream())
        .anyMatch(discovery -> !discovery.sightings().isEmpty());
  }

  private void activate(PluginRevision revision, List<Object> services, TimedCall<?> call)
      throws Rejection {
    List<String> problems = new ArrayList<>();
    List<String> claimed = new ArrayList<>();
    for (Claims.DeviceClaim claim : Claims.read(revision, problems)) {
      if (claim.hasOwnFactory()) {
        claimed.add(claim.api());
      } else if (!hasFactory(claim.factory())) {
        throw new Rejection(
            Rejection.Kind.CIRCUMSTANTIAL,
            "its claim needs the factory of " + claim.factory() + ", and there is none");
      }
    }
    revision.facts().rules();
    problems.addAll(revision.facts().mistakes());
    if (!problems.isEmpty()) {
      throw new Rejection(problems.get(0));
    }
    Bundle bundle = revision.bundle();
    start(revision);
    boolean lackedService = UpdateGrace.awaitComponents(bundle, runtime.components());
    ServiceReference<?>[] references = bundle.getRegisteredServices();
    for (int i = 0; references != null && i < references.length; i++) {
      call.failsAs("it failed to activate");
      Object service = runtime.context().getService(references[i]);
      if (service == null) {
        requireActivation(bundle);
        String[] kinds = (String[]) references[i].getProperty(Constants.OBJECTCLASS);
        // A service is withdrawn when one that it needs goes.
        boolean withdrawn = references[i].getBundle() == null;
        throw new Rejection(
            withdrawn ? Rejection.Kind.CIRCUMSTANTIAL : Rejection.Kind.FINAL,
            "its " + kinds[0] + " did not activate");
      }
      call.failsAs("it failed to describe itself");
      describe(service, claimed);
      services.add(service);
    }
    requireActivation(bundle);
    Optional<String> missing = runtime.components().missingService(bundle);
    if (missing.isPresent()) {
      throw new Rejection(Rejection.Kind.CIRCUMSTANTIAL, missing.get());
    }
    if (lackedService) {
      // It has come meanwhile, so the plugins that needed it are still unchecked.
      services.clear();
      activate(revision, services, call);
    } else if (!claimed.isEmpty()) {
      throw new Rejection("it claims " + claimed.get(0) + " devices, but has no factory for them");
    }
  }

  private void start(PluginRevision revision) throws Rejection {
    Bundle bundle = revision.bundle();
    try {
      // Whether a newcomer of the container's runs is the container's to say.
      if (revision.isDropped() || revision.isAdmitted()) {
        bundle.start(Bundle.START_TRANSIENT);
      }
    } catch (BundleException e) {
      if (bundle.getState() == Bundle.INSTALLED) {
        throw new Rejection(
            Rejection.Kind.CIRCUMSTANTIAL, ResolveFailure.explain(bundle, e, runtime.context()));
      }
      throw new Rejection("its activator failed: " + (e.getCause() == null ? e : e.getCause()));
    }
    // Declarative Services, if it started after the bundle, may still be reading them.
    while (runtime.components().areUnread(bundle)) {
      if (revision.isDropped() || bundle.getState() != Bundle.ACTIVE || !UpdateGrace.pause()) {
        throw new Rejection("the components that its Service-Component names cannot be read");
      }
    }
  }

  /** Takes the API of a factory out of those that are {@code claimed}. */
  private static void describe(Object service, List<String> claimed) {
    if (service instanceof DeviceType type) {
      requireNonNull(type.name(), "its type's name is null");
      type.resources().forEach(resource -> requireNonNull(resource, "a resource is null"));
    }
    if (service instanceof TagResolver resolver) {
      requireNonNull(resolver.tag(), "its tag is null");

      Stream.of(resolver.aliases(), resolver.variables(), resolver.masks())
          .forEach(names -> names.forEach(name -> requireNonNull(name, "a name is null")));
    }
    if (service instanceof ContextFactory<?> factory) {
      claimed.removeAll(List.of(factory.api().name()));
      factory.quirks().forEach(quirk -> EndpointFilter.parse(quirk.matches()));
    }
    if (service instanceof CallRemedy remedy) {
      requireNonNull(remedy.name(), "its remedy's name is null");
      remedy.functions().forEach(name -> requireNonNull(name, "a function is null"));
    }
    if (service instanceof ConfigSource config) {
      requireNonNull(config.read(), "its config is null");
    }
  }

  /**
   * Has a resolver work on this machine's devices before it displaces another. One with nothing to
   * displace is let in even if it fails: no job then starts, where each would lack its mask.
   */
  private void tryOnDevices(TagResolver resolver, TimedCall<?> call) {
    String tag = resolver.tag();
    ServingPlugins serving = plugins.describe(OperatorChoices.NONE);
    if (!serving.tagNames().containsKey(tag)) {
      return;
    }
    List<Device> devices =
        LeasableDevice.devices(
            survey.under(serving.unmasked(Os.CURRENT.environment()), Instant.EPOCH).devices());
    var view = new View(devices, devices, Map.of());
    call.failsAs("it failed to resolve " + tag);
    requireNonNull(
        resolver.resolve(new TagResolver.Job(List.of(), List.of(), true, Map.of(), devices, true)),
        "it returned null");
    call.failsAs("it failed to derive " + tag);
    for (Device device : devices) {
      requireNonNull(resolver.derive(device, view), "it returned null");
      requireNonNull(resolver.hides(device, view), "it returned null");
    }
  }

  private void requireActivation(Bundle bundle) throws Rejection {
    Optional<String> failure = runtime.components().failure(bundle);
    if (failure.isPresent()) {
      throw new Rejection(failure.get());
    }
  }
}
