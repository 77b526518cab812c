package rigbay.core.plugin;

import java.util.Arrays;
import java.util.Collection;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.osgi.framework.Bundle;
import org.osgi.service.component.runtime.ServiceComponentRuntime;
import org.osgi.service.component.runtime.dto.ComponentConfigurationDTO;
import org.osgi.service.component.runtime.dto.ComponentDescriptionDTO;

/** What Declarative Services knows about the components of a bundle. */
public final class ComponentStates {
  private static final String CAUSE = "Caused by: ";

  private final ServiceComponentRuntime runtime;
  private final Log log;

  /** The ids of the services that the registry has taken in. */
  final Set<Long> tracked = ConcurrentHashMap.newKeySet();

  ComponentStates(ServiceComponentRuntime runtime, Log log) {
    this.runtime = runtime;
    this.log = log;
  }

  /** Returns whether its manifest names components of which none is known, or none yet. */
  public boolean areUnread(Bundle bundle) {
    return runtime.getComponentDescriptionDTOs(bundle).isEmpty() && namesSome(bundle);
  }

  /** Returns what the first component that failed to activate has thrown, and logs where. */
  public Optional<String> failure(Bundle bundle) {
    for (ComponentDescriptionDTO component : runtime.getComponentDescriptionDTOs(bundle)) {
      for (ComponentConfigurationDTO instance : runtime.getComponentConfigurationDTOs(component)) {
        if (instance.failure != null) {
          log.write(Log.DEBUG, component.name + " did not activate\n" + instance.failure);
          return Optional.of(component.name + " did not activate: " + rootCause(instance.failure));
        }
      }
    }
    return Optional.empty();
  }

  /** Names a service without which one of the bundle's plugins does not start. */
  public Optional<String> missingService(Bundle bundle) {
    for (ComponentDescriptionDTO component : runtime.getComponentDescriptionDTOs(bundle)) {
      for (ComponentConfigurationDTO instance : runtime.getComponentConfigurationDTOs(component)) {
        if (isPlugin(component)
            && instance.state == ComponentConfigurationDTO.UNSATISFIED_REFERENCE
            && instance.unsatisfiedReferences.length > 0) {
          String service = instance.unsatisfiedReferences[0].name;
          for (var reference : component.references) {
            service = reference.name.equals(service) ? reference.interfaceName : service;
          }
          return Optional.of(
              component.name + " needs the service " + service + ", which is absent");
        }
      }
    }
    return Optional.empty();
  }

  /** Returns whether the bundle runs, and each of its plugins has registered or never will. */
  public boolean haveSettled(Bundle bundle) {
    if (bundle.getState() != Bundle.ACTIVE) {
      return false;
    }
    // The list is fetched again, as the first may be from before all were read.
    return (runtime.getComponentDescriptionDTOs(bundle).stream().anyMatch(this::hadItsTurn)
            || !namesSome(bundle))
        && runtime.getComponentDescriptionDTOs(bundle).stream()
            .filter(ComponentStates::isPlugin)
            .allMatch(this::hasSettled);
  }

  /** Returns whether a revision that has no service of this kind ought to have one. */
  boolean withholds(PluginRevision revision, String kind) {
    Bundle bundle = revision.bundle();
    return revision.promises(kind)
        ? !haveSettled(bundle) || failure(bundle).isPresent()
        : revision.kinds.contains(kind) && bundle.getState() != Bundle.ACTIVE;
  }

  /** None is enabled until all of the bundle's are read. */
  private boolean hadItsTurn(ComponentDescriptionDTO component) {
    return !component.defaultEnabled || runtime.isComponentEnabled(component);
  }

  private boolean hasSettled(ComponentDescriptionDTO component) {
    Collection<ComponentConfigurationDTO> instances =
        runtime.getComponentConfigurationDTOs(component);
    for (ComponentConfigurationDTO instance : instances) {
      boolean registered = instance.service != null && tracked.contains(instance.service.id);
      if (!registered
          && instance.state != ComponentConfigurationDTO.FAILED_ACTIVATION
          && instance.state != ComponentConfigurationDTO.UNSATISFIED_CONFIGURATION) {
        return false;
      }
    }
    return !instances.isEmpty()
        || !component.defaultEnabled
        || component.configurationPolicy.equals("require");
  }

  private static boolean isPlugin(ComponentDescriptionDTO component) {
    return Arrays.toString(component.serviceInterfaces).contains(PluginRegistry.SPI);
  }

  private static boolean namesSome(Bundle bundle) {
    return bundle.getHeaders("").get("Service-Component") != null;
  }

  private static String rootCause(String stackTrace) {
    int cause = stackTrace.lastIndexOf(CAUSE);
    return stackTrace
        .substring(cause < 0 ? 0 : cause + CAUSE.length())
        .lines()
        .findFirst()
        .orElse("");
  }
}
