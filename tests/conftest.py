import pytest


@pytest.fixture
def scene():
    """An empty site in real Blender, with the add-on registered."""
    from blender_addon.scene.files import new_site  # here, so that other tests never load bpy

    return new_site()
