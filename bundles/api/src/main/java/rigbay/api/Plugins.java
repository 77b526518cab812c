package rigbay.api;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The plugins, and the plugin folder through which they are swapped. This is an OSGi service.
 *
 * <p>Of each plugin the highest working version serves, whether it came with the host or is in the
 * folder. The folder is the only record of a swap, so every host that watches it comes to the same
 * state, and so does a fresh start. A method that changes it returns once this host has switched.
 *
 * <p>A plugin is code, and runs with all the rights of the host.
 */
@ProviderType
public interface Plugins {
  /** Returns what serves, drains or was rejected, by name and then by falling version. */
  List<PluginStatus> list();

  /** Returns the quirks of each serving plugin's table and factories. This activates those. */
  Map<PluginId, List<Quirk>> quirks();

  /** Returns what the serving plugins say of drivers. */
  List<DriverTraits> drivers();

  /**
   * Returns the last of the plugin folders, which is the one that is changed. It need not exist.
   */
  Path folder();

  /** Returns all the folders whose plugins count. */
  List<Path> folders();

  /**
   * Checks a jar beside the version that serves, and if it works, copies it into the folder. It
   * then serves unless a higher version does. Installing the same content again does nothing. The
   * check opens a context on a free device that the plugin concerns, and so may load drivers.
   *
   * @throws RigbayException with the reason, if the jar is rejected; nothing has changed then
   */
  default PluginId install(Path jar) {
    return install(List.of(jar)).get(0);
  }

  /** Installs all of several jars, which may import each other, or none. Returns them in order. */
  List<PluginId> install(List<Path> jars);

  /**
   * Deletes the highest version of a plugin from the folder, rejected or not, so that the one
   * before serves. Contexts that it made go on working.
   *
   * @param name a symbolic name, or the name of a file in the folder
   * @return what was deleted
   * @throws RigbayException if the folder has no such plugin
   */
  PluginId remove(String name);

  /**
   * Deletes one version of a plugin from the folder, whether or not it serves.
   *
   * @throws RigbayException if it is not in the folder
   */
  void remove(PluginId version);

  /**
   * Goes back from the serving version to the working one before it. The jar stays in the folder
   * with {@code .rolled-back} added to its name, after a number if that name is taken, from where
   * it can be installed again.
   *
   * @return the version that serves now
   * @throws RigbayException if the serving version is not in the folder, or no earlier one works;
   *     nothing has changed then
   */
  PluginId rollback(String name);
}
