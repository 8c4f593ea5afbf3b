"""The sidebar, menus and operators. Every module here is registered by discovery."""
