"""The checks of `kkini doctor`. None of them changes anything."""
