<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>$app_id</id>
  <name>Pointsay</name>
  <summary>Click things on the screen by describing them</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>
      Describe something on your screen, such as "the Save button". Pointsay shows the point that it found, and
      clicks it when you confirm. Steps can be kept as a flow and replayed.
    </p>
    <p>It works offline, with no account. Pictures of your screen stay on your computer unless you connect a model.</p>
  </description>
  <launchable type="desktop-id">$app_id.desktop</launchable>
  <provides>
    <binary>pointsay</binary>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="$version" date="$day"/>
  </releases>
</component>
